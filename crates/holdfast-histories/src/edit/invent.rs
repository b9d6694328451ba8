//! New declarations.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::blueprint::{Database, Manager, Removal};
use crate::dice::Dice;
use crate::engine::Engine::{self, Elasticsearch, MariaDb, MySql, OpenSearch, PostgreSql, RdsMySql, RdsPostgreSql};

/// Every password starts with this, so that one search finds any of them.
pub(crate) const PASSWORD_MARK: &str = "Hunter2";
/// A secret that the account holds from the start.
pub(crate) const SECRET_NAME: &str = "master-password";

/// Short enough for a slow upgrade to outlast it in few steps, and long enough for anything else.
const SHORT_TIMEOUT: &str = "600";

/// A database with members, and otherwise only properties that the native resource also takes.
pub(super) fn plain_database(dice: &mut Dice) -> Database {
    let engine = match dice.number(1..=10) {
        1..=4 => dice.one_of([MySql, PostgreSql]),
        5..=8 => dice.one_of([RdsMySql, RdsPostgreSql, RdsPostgreSql, MariaDb]),
        _ => dice.one_of([OpenSearch, OpenSearch, Elasticsearch]),
    };
    plain_database_of(engine, dice)
}

pub(super) fn plain_database_of(engine: Engine, dice: &mut Dice) -> Database {
    let word = dice.word();
    let properties = match engine {
        MySql | PostgreSql => json!({
            "BackupRetentionPeriod": "7",
            "Engine": engine.name(),
            "Instances": Value::from_iter(["a", "b"].into_iter().take(dice.one_of([1, 1, 2])).map(member)),
            "MasterUsername": "app",
            "MasterUserPassword": literal_password(dice),
        }),
        RdsMySql | RdsPostgreSql | MariaDb => json!({
            // The larger size is just below the threshold at which a gp3 volume changes its speed.
            "AllocatedStorage": dice.one_of(["100", "100", "380"]),
            "BackupRetentionPeriod": "7",
            "DBInstanceClass": "db.r6g.large",
            "Engine": engine.name(),
            "MasterUsername": "app",
            "MasterUserPassword": literal_password(dice),
            "Replicas": Value::from_iter(["a", "b"].into_iter().take(dice.one_of([0, 0, 1, 1, 2])).map(member)),
            "StorageType": dice.one_of(["gp2", "gp3"]),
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
        former_keys: Vec::new(),
        families: BTreeSet::new(),
        uses_groups: false,
        static_parameter: None,
        relays: 0,
        blue: None,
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
    if let Some(size) = database.size().filter(|_| dice.percent(30)) {
        database.set("MaxAllocatedStorage", (size * 3).to_string());
    }
    if database.engine.is_rds() {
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

/// The old engines lack `db.r7g`.
pub(super) fn other_class(dice: &mut Dice) -> &'static str {
    dice.one_of(["db.r6g.xlarge", "db.r6g.2xlarge", "db.r7g.large"])
}

pub(super) fn volume(size: usize) -> Value {
    json!({ "EBSEnabled": "true", "VolumeSize": size.to_string() })
}

pub(super) fn on_delete(dice: &mut Dice, engine: Engine) -> &'static str {
    dice.one_of(["Delete", "Delete", "Retain", if engine.is_rds() { "Snapshot" } else { "Retain" }])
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
