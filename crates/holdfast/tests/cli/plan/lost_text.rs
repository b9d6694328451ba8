//! The commands against a stack whose template comes back with `?` for each character outside ASCII.

use holdfast_aws::stacks;
use holdfast_commands::deployed::Deployed;
use holdfast_commands::plan::{self, Report, Verdict};
use holdfast_sim::Service;
use holdfast_template::Template;
use serde_json::json;

use crate::served;
use crate::shop::Shop;

/// With `?` in their place, the description is invalid YAML, and the keys under `Metadata` are duplicates.
const TEMPLATE: &str = "
Description: é is for épicerie
Metadata: { 本番: a, 開発: b }
Parameters:
  Stage: { Type: String, Default: 本番 }
Conditions:
  IsLive: !Equals [!Ref Stage, 本番]
Resources:
  Database:
    Type: Custom::RdsCluster
    Properties:
      ServiceToken: !ImportValue HoldfastServiceToken
      DBClusterIdentifier: shop
      Engine: aurora-postgresql
      EngineVersion: '16.8'
      MasterUsername: postgres
      ManageMasterUserPassword: true
      BackupRetentionPeriod: !If [IsLive, 14, 1]
      Instances: [{ Name: a, DBInstanceClass: db.r6g.large }]
      Tags: [{ Key: site, Value: 東京 }, { Key: 部署, Value: sales }, { Key: 費用, Value: !Sub 'café ${AWS::Region}' }]
  Native:
    Type: AWS::RDS::DBCluster
    Properties:
      Engine: aurora-postgresql
      MasterUsername: postgres
      ManageMasterUserPassword: true
      DatabaseName: orders
      Tags: [{ Key: site, Value: 札幌 }]
";

fn verdicts(report: &Report) -> Vec<Verdict> {
    report.resources.iter().map(|entry| entry.verdict).collect()
}

#[test]
fn a_template_does_not_differ_from_itself() {
    let report = Shop::with(TEMPLATE).plan(TEMPLATE);
    assert_eq!(verdicts(&report), [Verdict::Unchanged; 2], "{report:#?}");
    assert!(report.is_safe && report.resources.iter().all(|it| it.changes.is_empty() && it.notes.is_empty()));
    assert!(report.resources[1].assumptions[0].contains("behind Tags"), "{report:#?}");
}

#[test]
fn the_live_database_shows_an_edit_that_the_template_has_lost() {
    let report = Shop::with(TEMPLATE).plan(&TEMPLATE.replace("東京", "大阪"));
    assert_eq!(verdicts(&report), [Verdict::InPlace, Verdict::Unchanged], "{report:#?}");
}

#[test]
fn a_replacement_that_turns_on_lost_text_is_never_safe() {
    let template = TEMPLATE.replace("DatabaseName: orders", "DatabaseName: !If [IsLive, orders, trial]");
    let report = Shop::with(&template).plan(&template.replace("Stage, 本番", "Stage, 開発"));
    assert_eq!(verdicts(&report), [Verdict::InPlace, Verdict::Unknown], "{report:#?}");
    assert!(!report.is_safe && report.resources[1].reasons[0].contains("outside ASCII"), "{report:#?}");
}

#[test]
fn a_parameter_that_has_lost_characters_decides_no_condition() {
    let template = TEMPLATE.replace("  Native:\n", "  Native:\n    Condition: IsLive\n");
    let mut shop = Shop::with(TEMPLATE);
    shop.update(&template);
    let aws = &shop.aws;
    let mut plan = |given: &[(&str, &str)]| {
        let new = Template::parse(&template).unwrap();
        let given = given.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        shop.simulation.run(async {
            let mut deployed = Deployed::load(aws, "shop").await.unwrap().unwrap();
            deployed.stack.inputs.parameters.insert("Stage".into(), "??".into());
            let old = stacks::original_template_text(aws, &deployed.stack.id).await.unwrap();
            let old = stacks::parse_returned(&old).unwrap();
            plan::live(aws, &deployed, &old, (&new, deployed.inputs_for(&new, &given))).await.unwrap()
        })
    };
    let report = plan(&[]);
    assert_eq!(verdicts(&report), [Verdict::Unchanged, Verdict::Unknown], "{report:#?}");
    assert!(report.resources[1].reasons[0].contains("Pass --parameter Stage=VALUE"), "{report:#?}");
    assert_eq!(verdicts(&plan(&[("Stage", "本番")])), [Verdict::Unchanged; 2]);
    assert_eq!(verdicts(&plan(&[("Stage", "開発")])), [Verdict::InPlace, Verdict::Delete]);
}

#[test]
fn status_says_what_it_cannot_compare_and_still_sees_drift() {
    let mut shop = Shop::with(TEMPLATE);
    let report = shop.status();
    let database = report.databases.iter().find(|it| it.name == "shop").unwrap();
    assert!(report.is_well && database.notes[0].contains("Tags[site]"), "{report:#?}");

    let arn = "arn:aws:rds:us-east-1:123456789012:cluster:shop";
    let tags = json!({ "ResourceName": arn, "Tags": [{ "Key": "site", "Value": "名古屋" }] });
    shop.meddle(Service::Rds, "AddTagsToResource", tags);
    let drift = Vec::from_iter(shop.status().databases.into_iter().flat_map(|it| it.drift));
    assert_eq!(Vec::from_iter(drift.iter().map(|it| (&*it.property, &*it.template))), [("Tags[site]", "\"??\"")]);
}

#[test]
fn plan_adopt_and_rehearse_run_against_such_a_stack() {
    let (shop, folder) = (Shop::with(TEMPLATE), tempfile::tempdir().unwrap());
    let [template, out] = ["shop.yaml", "out"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    std::fs::write(&template, TEMPLATE.replace("16.8", "16.10")).unwrap();
    let run =
        |arguments: &[&str]| served::holdfast(&shop.simulation, &[arguments, &["--stack", "shop"]].concat(), |_| {});
    for output in [run(&["plan", &template]), run(&["adopt", &template, "--out", &out])] {
        assert!(output.status.success(), "{output:?}");
    }
    assert!(std::fs::read_to_string(format!("{out}/shop.2-finish.yaml")).unwrap().contains("札幌"));
    let stderr = String::from_utf8(run(&["rehearse", &template]).stderr).unwrap();
    assert!(stderr.contains("16.8 -> 16.10"), "{stderr}");
}
