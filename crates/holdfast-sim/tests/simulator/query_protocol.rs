use std::time::Duration;

use holdfast_sim::{Cloud, Service, Settings};
use serde_json::json;

/// Posts a form that is signed for RDS, and gives the body of the response.
fn post(cloud: &mut Cloud, form: &str) -> String {
    let request =
        http::Request::post("/").header("authorization", "Credential=key/20260105/us-east-1/rds/aws4_request");
    cloud.serve(&request.body(form.into()).unwrap()).into_body()
}

#[test]
fn a_form_becomes_nested_lists_and_structures() {
    let mut cloud = Cloud::new(Settings::default());
    let form = "Action=A&Version=1&Filters.Filter.1.Name=n&Filters.Filter.1.Values.Value.2=b%26\
                &Filters.Filter.1.Values.Value.1=a&Scaling.Min=0.5";
    post(&mut cloud, form);
    let call = &cloud.record.calls[0].call;
    let parameters = json!({ "Filters": [{ "Name": "n", "Values": ["a", "b&"] }], "Scaling": { "Min": "0.5" } });
    assert_eq!((call.action.as_str(), &call.parameters), ("A", &parameters));
}

#[test]
fn xml_names_list_items_escapes_text_and_omits_nulls() {
    let mut cloud = Cloud::new(Settings::default());
    // The only page has a null marker.
    assert_eq!(
        post(&mut cloud, "Action=DescribeEvents"),
        "<DescribeEventsResponse><DescribeEventsResult><Events></Events></DescribeEventsResult></DescribeEventsResponse>"
    );

    let cluster = json!({ "DBClusterIdentifier": "db", "Engine": "aurora-mysql", "MasterUsername": "a",
        "MasterUserPassword": "password" });
    cloud.call(Service::Rds, "CreateDBCluster", cluster).unwrap();
    let cluster = cloud.account.rds.cluster_mut("db").unwrap();
    cluster.tags.insert("<&".into(), "v".into());
    let form = format!("Action=ListTagsForResource&ResourceName={}", cluster.arn());
    assert_eq!(
        post(&mut cloud, &form),
        "<ListTagsForResourceResponse><ListTagsForResourceResult>\
         <TagList><Tag><Key>&lt;&amp;</Key><Value>v</Value></Tag></TagList>\
         </ListTagsForResourceResult></ListTagsForResourceResponse>"
    );
}

#[test]
fn the_lists_of_an_instance_have_item_names_of_their_own() {
    let mut cloud = Cloud::new(Settings::default());
    for form in [
        "CreateDBInstance&DBInstanceIdentifier=db&Engine=postgres&DBInstanceClass=db.t4g.micro&AllocatedStorage=20\
         &MasterUsername=a&MasterUserPassword=password",
        "AddRoleToDBInstance&DBInstanceIdentifier=db&RoleArn=arn&FeatureName=s3Import",
        "CreateDBInstanceReadReplica&DBInstanceIdentifier=a&SourceDBInstanceIdentifier=db",
    ] {
        post(&mut cloud, &format!("Action={form}"));
        cloud.advance_to(cloud.account.now + Duration::from_hours(1));
    }
    let described = post(&mut cloud, "Action=DescribeDBInstances");
    for item in ["<DBInstanceRole>", "<DBInstanceStatusInfo>", "<ReadReplicaDBInstanceIdentifier>a<"] {
        assert!(described.contains(item), "{item} in {described}");
    }
}
