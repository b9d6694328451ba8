use holdfast_sim::{OutageCause, UpgradeFailure};
use serde_json::json;

use super::{COMBINATION, Console, merged, mysql};

const OPTIONS: [&str; 3] =
    ["EngineVersion", "OptionGroupMemberships/0/OptionGroupName", "OptionGroupMemberships/1/OptionGroupName"];

#[test]
fn a_major_upgrade_needs_consent_and_a_parameter_group_of_the_new_family() {
    let mut console = Console::with(json!({ "DBParameterGroupName": "pg13" }));
    let upgrade = json!({ "EngineVersion": "16.8", "DBParameterGroupName": "pg16" });
    for changes in [
        json!({ "AllowMajorVersionUpgrade": false }),
        json!({ "DBParameterGroupName": null }),
        json!({ "DBParameterGroupName": "pg13" }),
        json!({ "EngineVersion": "16.1" }),
    ] {
        assert_eq!(console.modify("db", merged(upgrade.clone(), changes.clone())), COMBINATION, "{changes}");
    }
    console.modify("db", upgrade).unwrap();
    let fields =
        ["EngineVersion", "DBParameterGroups/0/DBParameterGroupName", "DBParameterGroups/0/ParameterApplyStatus"];
    assert_eq!(console.shown("db", &fields), "16.8 pg16 pending-reboot");
    assert_eq!(console.shown("db", &OPTIONS), "16.8 default:postgres-16 -");
    assert_eq!(console.outages(), [OutageCause::Upgrade]);
}

#[test]
fn a_custom_option_group_is_replaced_only_by_an_upgrade_that_succeeds() {
    let mut console = Console::with(merged(mysql(), json!({ "OptionGroupName": "my80" })));
    assert_eq!(console.modify("db", json!({ "EngineVersion": "8.4.6" })), COMBINATION);
    let upgrade = json!({ "EngineVersion": "8.4.6", "OptionGroupName": "my84" });
    console.0.cloud().fail_next_upgrade(UpgradeFailure::Precheck("a removed plugin".into()));
    console.modify("db", upgrade.clone()).unwrap();
    assert_eq!(console.shown("db", &OPTIONS), "8.0.39 my80 -");
    assert!(console.events("db").contains("instance is in a state that cannot be upgraded: a removed plugin"));
    let log = json!({ "DBInstanceIdentifier": "db", "LogFileName": "PrePatchCompatibility.log" });
    assert!(console.call("DownloadDBLogFilePortion", log).unwrap().to_string().contains("a removed plugin"));

    console.start_modifying("db", upgrade).unwrap();
    assert_eq!(console.shown("db", &OPTIONS), "8.0.39 my80 my84");
    console.0.settle();
    assert_eq!(console.shown("db", &OPTIONS), "8.4.6 my84 -");
}
