//! The rules that span several properties of a cluster, and need no look at AWS.

use std::collections::BTreeSet;

use super::inheritance;
use super::member_properties::REPEATED;
use super::properties::{MYSQL, POSTGRESQL, SCALING};
use crate::property::{Settings, Value};
use crate::spec::VERSION;
use crate::{Refusal, tags};

/// A writer and fifteen readers.
const MOST_MEMBERS: usize = 16;

pub(super) fn across_properties(settings: &Settings) -> Vec<Refusal> {
    let mut rules = Rules { settings, path: String::new(), problems: Vec::new() };
    rules.engine();
    rules.origin();
    rules.credentials();
    rules.scaling();
    rules.monitoring();
    rules.strategy();
    rules.members();
    rules.problems
}

struct Rules<'a> {
    settings: &'a Settings,
    path: String,
    problems: Vec<Refusal>,
}

impl Rules<'_> {
    fn refuse_if(&mut self, is_broken: bool, property: &str, predicate: &str, way_forward: &str) {
        if is_broken {
            self.problems.push(Refusal::of(&format!("{}{property}", self.path), predicate, way_forward));
        }
    }

    /// Declared with a value that is known, and not off. An unknown one may turn out blank.
    fn surely(&self, key: &str) -> bool {
        self.settings.get(key).is_some_and(|value| value.is_on() && !matches!(value, Value::Unknown(_)))
    }

    fn maybe(&self, key: &str) -> bool {
        self.settings.get(key).is_some_and(Value::is_on)
    }

    fn exclusive(&mut self, a: &str, b: &str) {
        self.refuse_if(self.surely(a) && self.surely(b), a, &format!("cannot be used with {b}"), "Keep one of them.");
    }

    fn engine(&mut self) {
        let engine = self.settings.text("Engine");
        if let Some(Value::Version(version)) = self.settings.get(VERSION) {
            let is_mysql =
                version.numbers().first().is_some_and(|major| *major < 9) || version.as_str().contains("mysql");
            let other = if is_mysql { POSTGRESQL } else { MYSQL };
            self.refuse_if(engine == Some(other), VERSION, &format!("{version} is not a version of {other}"), "");
        }
        let is_unencrypted = self.settings.boolean("StorageEncrypted") == Some(false);
        self.refuse_if(is_unencrypted && self.surely("KmsKeyId"), "KmsKeyId", "needs StorageEncrypted to be true", "");
    }

    fn origin(&mut self) {
        let sources = [
            "SnapshotIdentifier",
            "SourceDBClusterIdentifier",
            "SourceDbClusterResourceId",
            "ReplicationSourceIdentifier",
        ];
        for (index, a) in sources.iter().enumerate() {
            sources[index + 1..].iter().for_each(|b| self.exclusive(a, b));
        }
        self.exclusive("RestoreToTime", "UseLatestRestorableTime");
        let is_clone = self.settings.text("RestoreType") == Some("copy-on-write");
        self.refuse_if(is_clone && self.surely("RestoreToTime"), "RestoreToTime", "cannot be used for a clone", "");
    }

    fn credentials(&mut self) {
        self.exclusive("MasterUserPassword", "ManageMasterUserPassword");
        self.exclusive("MasterUserPassword", "MasterUserSecret.KmsKeyId");
    }

    fn scaling(&mut self) {
        let [least, most] = ["MinCapacity", "MaxCapacity"].map(|name| {
            let path = format!("{SCALING}.{name}");
            let capacity = self.settings.number(&path);
            self.refuse_if(
                capacity.is_some_and(|it| (it * 2.0).fract() != 0.0),
                &path,
                "must be a multiple of 0.5",
                "",
            );
            capacity
        });
        let is_reversed = least.zip(most).is_some_and(|(least, most)| least > most);
        self.refuse_if(is_reversed, SCALING, "has a MinCapacity above its MaxCapacity", "");
    }

    fn monitoring(&mut self) {
        let interval = self.settings.integer::<u32>("MonitoringInterval");
        let is_odd = interval.is_some_and(|seconds| ![0, 1, 5, 10, 15, 30, 60].contains(&seconds));
        self.refuse_if(is_odd, "MonitoringInterval", "must be one of 0, 1, 5, 10, 15, 30, 60", "");
        let retention = self.settings.integer::<u32>("PerformanceInsightsRetentionPeriod");
        let is_odd = retention.is_some_and(|days| days != 7 && days != 731 && days % 31 != 0);
        self.refuse_if(is_odd, "PerformanceInsightsRetentionPeriod", "must be 7, 731 or a multiple of 31", "");
        let is_advanced = self.settings.text("DatabaseInsightsMode") == Some("advanced");
        let lacks_insights = is_advanced && self.settings.boolean("PerformanceInsightsEnabled") == Some(false);
        self.refuse_if(
            lacks_insights,
            "DatabaseInsightsMode",
            "advanced needs PerformanceInsightsEnabled to be true",
            "",
        );
    }

    fn strategy(&mut self) {
        let is_blue_green = self.settings.text("UpgradeStrategy") == Some("BlueGreen");
        self.refuse_if(
            is_blue_green && !self.maybe("Switchover"),
            "Switchover",
            "is required with UpgradeStrategy BlueGreen",
            "Set it to Hold to test green first, or to Automatic.",
        );
        let is_in_place = !is_blue_green && !matches!(self.settings.get("UpgradeStrategy"), Some(Value::Unknown(_)));
        self.refuse_if(
            is_in_place && self.settings.text("Switchover") == Some("Hold"),
            "Switchover",
            "cannot hold back an upgrade in place",
            "Set UpgradeStrategy to BlueGreen, or remove Switchover.",
        );
    }

    fn members(&mut self) {
        let members = self.settings.list("Instances").unwrap_or_default();
        let too_many = format!("has more than the {MOST_MEMBERS} members that Aurora allows");
        self.refuse_if(members.len() > MOST_MEMBERS, "Instances", &too_many, "");

        let mut seen = BTreeSet::new();
        for (index, member) in members.iter().enumerate().filter_map(|(index, it)| Some((index, it.as_object()?))) {
            let mut rules = Rules { settings: member, path: format!("Instances[{index}]."), problems: Vec::new() };
            rules.monitoring();
            for key in ["Name", "DBInstanceIdentifier"] {
                let is_repeated = member.text(key).is_some_and(|text| !seen.insert((key, text.to_ascii_lowercase())));
                rules.refuse_if(is_repeated, key, "is the same as another member's", "");
            }
            for key in REPEATED {
                let own = member.text(key).map(|text| if text == "aurora" { MYSQL } else { text });
                let disagrees =
                    own.is_some_and(|own| !self.maybe(key) || self.settings.text(key).is_some_and(|it| it != own));
                rules.refuse_if(disagrees, key, "differs from the cluster's", "Declare it on the cluster only.");
            }
            rules.problems.extend(inheritance::contradictions(self.settings, member, &rules.path));
            rules.problems.extend(tags::find_repeated(member, &rules.path));
            self.problems.extend(rules.problems);
        }
    }
}
