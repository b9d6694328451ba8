//! New declarations.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::blueprint::{Database, Manager, Removal};
use crate::dice::Dice;
use crate::engine::Engine;

/// Every password starts with this, so that one search finds any of them.
pub(crate) const PASSWORD_MARK: &str = "Hunter2";
/// A secret that the account holds from the start.
pub(crate) const SECRET_NAME: &str = "master-password";

/// Short enough for a slow upgrade to outlast it in few steps, and long enough for anything else.
const SHORT_TIMEOUT: &str = "600";

/// A database with members, and otherwise only properties that the native resource also takes.
pub(super) fn plain_database(dice: &mut Dice) -> Database {
    use Engine::{Elasticsearch, MySql, OpenSearch, PostgreSql};
    let engine = dice.one_of([MySql, MySql, PostgreSql, PostgreSql, OpenSearch, OpenSearch, Elasticsearch]);
    let word = dice.word();
    let properties = match engine {
        MySql | PostgreSql => json!({
            "BackupRetentionPeriod": "7",
            "Engine": engine.aurora_name(),
            "Instances": Value::from_iter(["a", "b"].into_iter().take(dice.one_of([1, 1, 2])).map(member)),
            "MasterUsername": "app",
            "MasterUserPassword": literal_password(dice),
        }),
        OpenSearch | Elasticsearch => json!({ "EBSOptions": volume(10) }),
    };
    let mut database = Database {
        logical_id: format!("Db{word}"),
        stem: format!("Db{word}"),
        home: None,
        engine,
        manager: Manager::Holdfast,
        properties,
        key: None,
        families: BTreeSet::new(),
        uses_groups: false,
        relays: 0,
    };
    database.set(engine.name_property(), format!("db-{word}"));
    database.set_version(engine.versions()[dice.number(0..=3)]);
    database
}

pub(super) fn database(dice: &mut Dice) -> Database {
    let mut database = plain_database(dice);
    if dice.percent(30) {
        database.unset(database.engine.name_property());
    }
    if dice.percent(40) {
        database.set("OnDelete", on_delete(dice, database.engine));
    }
    if dice.percent(25) {
        let is_disposable = database.text("OnDelete") == Some("Delete");
        database.key = Some(if is_disposable || dice.percent(10) { Removal::Default } else { Removal::Retain });
    }
    if dice.percent(30) {
        database.set("ServiceTimeout", SHORT_TIMEOUT);
        database.relays = dice.number(0..=2);
    }
    if database.engine.is_aurora() {
        database.set("MasterUserPassword", password(dice));
        if dice.percent(45) {
            database.uses_groups = true;
            database.families.insert(database.engine.family(database.version()));
        } else if dice.percent(30) {
            database.unset("MasterUserPassword");
            database.set("ManageMasterUserPassword", "true");
        }
    } else if dice.percent(25) {
        secure_domain(&mut database, dice);
    }
    database
}

fn secure_domain(database: &mut Database, dice: &mut Dice) {
    let master = json!({ "MasterUserName": "app", "MasterUserPassword": password(dice) });
    let security = json!({ "Enabled": "true", "InternalUserDatabaseEnabled": "true", "MasterUserOptions": master });
    database.set("AdvancedSecurityOptions", security);
    database.set("DomainEndpointOptions", json!({ "EnforceHTTPS": "true" }));
    database.set("EncryptionAtRestOptions", json!({ "Enabled": "true" }));
    database.set("NodeToNodeEncryptionOptions", json!({ "Enabled": "true" }));
}

pub(super) fn member(name: &str) -> Value {
    json!({ "Name": name, "DBInstanceClass": "db.r6g.large" })
}

pub(super) fn volume(size: usize) -> Value {
    json!({ "EBSEnabled": "true", "VolumeSize": size.to_string() })
}

pub(super) fn on_delete(dice: &mut Dice, engine: Engine) -> &'static str {
    dice.one_of(["Delete", "Delete", "Retain", if engine.is_aurora() { "Snapshot" } else { "Retain" }])
}

pub(super) fn password(dice: &mut Dice) -> String {
    if dice.percent(25) { secret_reference() } else { literal_password(dice) }
}

pub(super) fn secret_reference() -> String {
    ["{{resolve:secretsmanager:", SECRET_NAME, "}}"].concat()
}

fn literal_password(dice: &mut Dice) -> String {
    format!("{PASSWORD_MARK}-{}", dice.word())
}
