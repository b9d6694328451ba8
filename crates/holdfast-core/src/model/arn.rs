//! Amazon Resource Names: `arn:partition:service:region:account:resource`.

use std::fmt;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Arn<'a> {
    pub partition: &'a str,
    pub service: &'a str,
    pub region: &'a str,
    pub account: &'a str,
    /// Such as `cluster:orders`, `key/1234abcd` or `stack/shop/<uuid>`.
    pub resource: &'a str,
}

impl<'a> Arn<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut fields = text.strip_prefix("arn:")?.splitn(5, ':');
        let mut next = || fields.next();
        Some(Self { partition: next()?, service: next()?, region: next()?, account: next()?, resource: next()? })
    }

    /// The name of the resource that `text` stands for, whether that is its ARN or already its name.
    pub fn name_in(text: &'a str) -> &'a str {
        Self::parse(text).map_or(text, Self::name)
    }

    /// Such as `cluster` or `key`.
    pub fn resource_type(self) -> &'a str {
        self.split().0
    }

    /// What follows the resource's type.
    pub fn name(self) -> &'a str {
        self.split().1
    }

    fn split(self) -> (&'a str, &'a str) {
        self.resource.split_once([':', '/']).unwrap_or(("", self.resource))
    }
}

impl fmt::Display for Arn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { partition, service, region, account, resource } = self;
        write!(f, "arn:{partition}:{service}:{region}:{account}:{resource}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_keeps_its_own_colons() {
        let arn = Arn::parse("arn:aws-cn:rds:cn-north-1:123456789012:cluster-snapshot:rds:orders-1").unwrap();
        assert_eq!((arn.partition, arn.region, arn.account), ("aws-cn", "cn-north-1", "123456789012"));
        assert_eq!((arn.resource_type(), arn.name()), ("cluster-snapshot", "rds:orders-1"));
    }

    #[test]
    fn text_that_is_no_arn_is_a_name() {
        assert_eq!(Arn::parse("arn:aws:rds"), None);
        assert_eq!(Arn::name_in("rds:orders-1"), "rds:orders-1");
        assert_eq!(Arn::name_in("arn:aws:es:eu-west-1:123456789012:domain/logs"), "logs");
    }
}
