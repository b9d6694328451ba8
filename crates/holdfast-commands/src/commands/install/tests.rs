//! `install` against a scripted AWS. A call that a script lacks fails its test, so a refusal provably wrote nothing.

mod binaries;
mod elf;
mod script;

use self::script::{ACCOUNT, Exchange, Script, answer, list, rejection, s3};
use super::*;

struct Run {
    result: Result<Change, String>,
    progress: Vec<Progress>,
    script: Script,
}

async fn run(given: &[(&str, &str)], exchanges: impl IntoIterator<Item = Exchange>) -> Run {
    let identity = answer("GetCallerIdentity", &format!("<Account>{ACCOUNT}</Account>"));
    let script = Script::new([identity].into_iter().chain(exchanges).collect());
    let request = Request {
        function: Function::new(elf::FIT.bytes()).unwrap(),
        stack_name: "holdfast".into(),
        bucket: None,
        parameters: given.iter().map(|&(key, value)| (key.into(), value.into())).collect(),
    };
    let mut progress = Vec::new();
    let result = install(&script.config(), request, |step| progress.push(step)).await;
    assert_eq!(script.unused(), [""; 0], "{result:?}");
    Run { result: result.map(|installed| installed.change).map_err(|error| error.to_string()), progress, script }
}

fn no_stack() -> Exchange {
    rejection("DescribeStacks", "Stack with id holdfast does not exist")
}

fn stack_exporting(export: &str, status: &str, version: &str) -> Exchange {
    let outputs = [["ServiceToken", "arn", export], ["Version", version, ""]];
    let outputs = list("Outputs", ["OutputKey", "OutputValue", "ExportName"], &outputs);
    let values = [["CodeBucket", "chosen"], ["KeyArns", "old-key"], ["RoleArns", "old-role"], ["Retired", "x"]];
    let values = list("Parameters", ["ParameterKey", "ParameterValue"], &values);
    let stack = format!("<StackId>id</StackId><StackStatus>{status}</StackStatus>{outputs}{values}");
    answer("DescribeStacks", &format!("<Stacks><member>{stack}</member></Stacks>"))
}

fn stack(status: &str) -> Exchange {
    stack_exporting(EXPORT, status, VERSION)
}

fn summary() -> Exchange {
    answer("GetTemplateSummary", &list("Parameters", ["ParameterKey"], &[["CodeKey"], ["KeyArns"], ["RoleArns"]]))
}

fn events(newest_first: &[[&str; 4]]) -> Exchange {
    let fields = ["EventId", "LogicalResourceId", "ResourceStatus", "ResourceStatusReason"];
    answer("DescribeStackEvents", &list("StackEvents", fields, newest_first))
}

const CREATED: [&str; 4] = ["1", "holdfast", "CREATE_COMPLETE", ""];

fn up_to_the_update() -> Vec<Exchange> {
    vec![stack("CREATE_COMPLETE"), summary(), s3("HeadBucket", 200), s3("HeadObject", 200), events(&[CREATED])]
}

fn nothing_to_update() -> Exchange {
    rejection("UpdateStack", "No updates are to be performed.")
}

#[tokio::test]
async fn a_first_install_makes_a_private_bucket_and_names_its_owner_in_every_call() {
    let bucket = [s3("HeadBucket", 404), s3("CreateBucket", 200), s3("PutPublicAccessBlock", 200)];
    let upload = [s3("HeadObject", 404), s3("PutObject", 200), answer("CreateStack", "<StackId>id</StackId>")];
    let deployment = [stack("CREATE_IN_PROGRESS"), events(&[CREATED]), stack("CREATE_COMPLETE"), events(&[CREATED])];
    let run = run(&[], [&[no_stack(), summary()][..], &bucket, &upload, &deployment].concat()).await;
    assert_eq!(run.result, Ok(Change::Created));
    for call in ["HeadBucket", "PutPublicAccessBlock", "HeadObject", "PutObject"] {
        let fields = run.script.fields(call);
        assert_eq!(fields["x-amz-expected-bucket-owner"], ACCOUNT, "{call}");
        assert!(fields["path"].starts_with("/holdfast-111122223333-eu-west-1/"), "{call}");
    }
    assert_eq!(run.progress.iter().filter(|step| matches!(step, Progress::Event(_))).count(), 1);
}

#[tokio::test]
async fn a_second_install_changes_nothing() {
    let run = run(&[], [up_to_the_update(), vec![nothing_to_update()]].concat()).await;
    assert_eq!(run.result, Ok(Change::Unchanged));
}

#[tokio::test]
async fn earlier_settings_and_the_bucket_stand_unless_given_anew() {
    let run = run(&[("RoleArns", "new-role")], [up_to_the_update(), vec![nothing_to_update()]].concat()).await;
    let fields = run.script.fields("UpdateStack");
    let sent: BTreeMap<_, _> = (fields.iter().filter(|(field, _)| field.ends_with("ParameterKey")))
        .map(|(field, key)| (key.as_str(), fields[&field.replace("Key", "Value")].as_str()))
        .collect();
    assert_eq!(Vec::from_iter(sent.keys().copied()), ["Architecture", "CodeBucket", "CodeKey", "KeyArns", "RoleArns"]);
    assert_eq!([sent["CodeBucket"], sent["KeyArns"], sent["RoleArns"]], ["chosen", "old-key", "new-role"]);
}

#[tokio::test]
async fn a_failed_update_quotes_its_cause_even_if_the_first_status_is_stale() {
    let history = [
        ["3", "Log", "UPDATE_FAILED", "Resource update cancelled"],
        ["2", "Function", "UPDATE_FAILED", "Access denied"],
        CREATED,
    ];
    let stale = [answer("UpdateStack", ""), stack("UPDATE_COMPLETE"), events(&history)];
    let fresh = [stack("UPDATE_ROLLBACK_COMPLETE"), events(&history)];
    let run = run(&[], [&up_to_the_update()[..], &stale, &fresh].concat()).await;
    let expected = "the provider's stack ended in UPDATE_ROLLBACK_COMPLETE\nFunction: Access denied";
    assert_eq!(run.result, Err(expected.into()));
}

#[tokio::test]
async fn a_deployment_under_way_is_waited_for() {
    let busy = vec![stack("UPDATE_IN_PROGRESS"); 2];
    let run = run(&[], [busy, up_to_the_update(), vec![nothing_to_update()]].concat()).await;
    assert_eq!(run.progress[1..], [Progress::WaitingForStack { status: "UPDATE_IN_PROGRESS".into() }]);
}

#[tokio::test]
async fn what_cannot_be_installed_is_refused_before_any_write() {
    for (exchanges, refusal) in [
        (vec![stack_exporting(EXPORT, "UPDATE_COMPLETE", "99.0.0")], "Holdfast 99.0.0 is installed"),
        (vec![stack_exporting("Other", "UPDATE_COMPLETE", "0.0.1")], "is not Holdfast's provider"),
        (vec![stack("REVIEW_IN_PROGRESS")], "Delete it and install again"),
        (vec![stack("UPDATE_ROLLBACK_FAILED")], "continue-update-rollback"),
        (vec![no_stack(), summary(), s3("HeadBucket", 403)], "does not belong to account 111122223333"),
        (vec![no_stack(), summary(), s3("HeadBucket", 301)], "is not in eu-west-1"),
    ] {
        let message = run(&[], exchanges).await.result.unwrap_err();
        assert!(message.contains(refusal), "{message}");
    }
}

#[tokio::test]
async fn a_parameter_that_is_no_setting_is_refused() {
    for key in ["KeyArn", "CodeKey"] {
        let expected = format!("{key} is not a setting of the provider\nThe settings are KeyArns, RoleArns.");
        assert_eq!(run(&[(key, "x")], [no_stack(), summary()]).await.result, Err(expected));
    }
}

#[test]
fn versions_compare_as_numbers() {
    assert!(refuse_downgrade(&Version::new(0, 9, 0), "0.10.0").is_ok());
    assert!(refuse_downgrade(&Version::new(0, 10, 0), "0.9.0").is_err());
    assert!(refuse_downgrade(&Version::new(1, 0, 0), "1.0.0-rc.1").is_err());
}

#[test]
fn the_template_outputs_this_version_and_can_be_sent_inline() {
    assert_eq!(TEMPLATE.lines().last().map(str::trim), Some(format!("Value: {VERSION}").as_str()));
    assert!(TEMPLATE.len() <= 51_200, "CloudFormation's limit on TemplateBody");
}
