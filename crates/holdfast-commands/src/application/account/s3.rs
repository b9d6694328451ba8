//! The templates of nested stacks in S3.

use aws_sdk_s3::error::ProvideErrorMetadata;
use aws_types::region::Region;
use holdfast_aws::Aws;
use holdfast_template::{MAX_BYTES, Template};
use percent_encoding::percent_decode_str;

#[derive(Debug, Eq, PartialEq)]
struct Object {
    bucket: String,
    key: String,
    region: Option<String>,
    version: Option<String>,
}

impl Object {
    /// Reads an `s3://` URI, or a URL that has the bucket in its host or its path.
    fn at(url: &str) -> Option<Self> {
        let (url, query) = url.split_once('?').unwrap_or((url, ""));
        let (scheme, rest) = url.split_once("://")?;
        let (host, path) = rest.split_once('/')?;
        let (bucket, key, region) = if scheme == "s3" {
            (host, path, None)
        } else {
            let host = host.trim_end_matches(".cn").strip_suffix(".amazonaws.com")?;
            let start = host.rfind(".s3").map_or(0, |dot| dot + 1);
            let region = host[start..].strip_prefix("s3")?.trim_start_matches('-').rsplit('.').next();
            let (bucket, key) = if start == 0 { path.split_once('/')? } else { (&host[..start - 1], path) };
            (bucket, key, region.filter(|it| !it.is_empty() && *it != "external-1"))
        };
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let version = query.split('&').find_map(|pair| pair.strip_prefix("versionId=")).map(decoded);
        Some(Self { bucket: bucket.into(), key: decoded(key), region: region.map(Into::into), version })
    }
}

/// The template at a URL, or a clause that says why it was not read. Only S3 is ever called.
pub(super) async fn template(aws: &Aws, url: &str) -> Result<Template, String> {
    let Object { bucket, key, region, version } = Object::at(url).ok_or("its template is not in S3")?;
    let failed = |cause: &str| format!("s3://{bucket}/{key} cannot be read ({cause})");
    let config = aws_sdk_s3::config::Builder::from(aws.config())
        .region(region.map(Region::new).or_else(|| aws.config().region().cloned()))
        .force_path_style(aws.config().endpoint_url().is_some());
    let call = aws_sdk_s3::Client::from_conf(config.interceptor(holdfast_aws::NameEndpoint).build())
        .get_object()
        .bucket(&bucket)
        .key(&key);
    let object = call.set_version_id(version).send().await.map_err(|it| failed(it.code().unwrap_or("no answer")))?;
    if object.content_length.is_some_and(|length| length > MAX_BYTES as i64) {
        return Err(failed("it is too large"));
    }
    let bytes = object.body.collect().await.map_err(|error| failed(&error.to_string()))?;
    Template::from_bytes(&bytes.to_vec()).map_err(|error| failed(&error.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_url_names_the_same_object() {
        for (url, region) in [
            ("s3://my.bucket/a/b c.yaml", None),
            ("https://s3.amazonaws.com/my.bucket/a/b%20c.yaml", None),
            ("https://my.bucket.s3.amazonaws.com/a/b%20c.yaml?X-Amz-Expires=1", None),
            ("https://s3-eu-west-1.amazonaws.com/my.bucket/a/b%20c.yaml", Some("eu-west-1")),
            ("https://my.bucket.s3.dualstack.eu-west-1.amazonaws.com/a/b%20c.yaml", Some("eu-west-1")),
            ("https://s3.cn-north-1.amazonaws.com.cn/my.bucket/a/b%20c.yaml", Some("cn-north-1")),
        ] {
            let (bucket, key, region) = ("my.bucket".into(), "a/b c.yaml".into(), region.map(Into::into));
            assert_eq!(Object::at(url), Some(Object { bucket, key, region, version: None }), "{url}");
        }
        assert_eq!(Object::at("s3://b/k?versionId=v%2B1").unwrap().version.as_deref(), Some("v+1"));
        assert_eq!(Object::at("https://vendor.example/agent.yaml"), None);
    }
}
