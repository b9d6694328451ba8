//! Rules that span several properties, and need no look at AWS.

use std::collections::BTreeSet;

use super::encryption::{ENCRYPTED, KEY};
use crate::model::{Refusal, Settings, Value};
use crate::properties::{Members, find_repeated_tag};

pub(crate) struct Rules<'a> {
    pub settings: &'a Settings,
    /// Leads to the settings, and ends in a dot unless it is empty.
    pub path: String,
    pub problems: Vec<Refusal>,
}

impl Rules<'_> {
    pub(crate) fn refuse_if(&mut self, is_broken: bool, property: &str, predicate: &str, way_forward: &str) {
        if is_broken {
            self.problems.push(Refusal::of(&format!("{}{property}", self.path), predicate, way_forward));
        }
    }

    /// Declared with a value that is known, and not off. An unknown one may turn out blank.
    pub(crate) fn surely(&self, key: &str) -> bool {
        self.settings.get(key).is_some_and(|value| value.is_on() && !matches!(value, Value::Unknown(_)))
    }

    pub(crate) fn maybe(&self, key: &str) -> bool {
        self.settings.get(key).is_some_and(Value::is_on)
    }

    pub(crate) fn exclusive(&mut self, a: &str, b: &str) {
        self.refuse_if(self.surely(a) && self.surely(b), a, &format!("cannot be used with {b}"), "Keep one of them.");
    }

    pub(crate) fn credentials(&mut self) {
        self.exclusive("MasterUserPassword", "ManageMasterUserPassword");
        self.exclusive("MasterUserPassword", "MasterUserSecret.KmsKeyId");
    }

    /// `insights` is the switch of Performance Insights, which clusters and instances spell differently.
    pub(crate) fn monitoring(&mut self, insights: &str) {
        let interval = self.settings.integer::<u32>("MonitoringInterval");
        let is_odd = interval.is_some_and(|seconds| ![0, 1, 5, 10, 15, 30, 60].contains(&seconds));
        self.refuse_if(is_odd, "MonitoringInterval", "must be one of 0, 1, 5, 10, 15, 30, 60", "");
        let retention = self.settings.integer::<u32>("PerformanceInsightsRetentionPeriod");
        let is_odd = retention.is_some_and(|days| days != 7 && days != 731 && days % 31 != 0);
        self.refuse_if(is_odd, "PerformanceInsightsRetentionPeriod", "must be 7, 731 or a multiple of 31", "");
        let is_advanced = self.settings.text("DatabaseInsightsMode") == Some("advanced");
        let lacks_insights = is_advanced && self.settings.boolean(insights) == Some(false);
        self.refuse_if(lacks_insights, "DatabaseInsightsMode", &format!("advanced needs {insights} to be true"), "");
    }

    pub(crate) fn encryption(&mut self) {
        let is_unencrypted = self.settings.boolean(ENCRYPTED) == Some(false);
        self.refuse_if(is_unencrypted && self.surely(KEY), KEY, "needs StorageEncrypted to be true", "");
    }

    /// Applies `each` to every entry of the list of members, beside the rules for their names and tags.
    pub(crate) fn members(&mut self, members: &Members, mut each: impl FnMut(&Self, &mut Rules<'_>)) {
        let entries = self.settings.list(members.property).unwrap_or_default().iter().enumerate();
        let mut seen = BTreeSet::new();
        for (index, member) in entries.filter_map(|(index, it)| Some((index, it.as_object()?))) {
            let mut own =
                Rules { settings: member, path: format!("{}[{index}].", members.property), problems: Vec::new() };
            own.monitoring("EnablePerformanceInsights");
            for key in ["Name", "DBInstanceIdentifier"] {
                let is_repeated = member.text(key).is_some_and(|text| !seen.insert((key, text.to_ascii_lowercase())));
                own.refuse_if(is_repeated, key, &format!("is the same as another {}'s", members.noun), "");
            }
            each(self, &mut own);
            own.problems.extend(find_repeated_tag(member, &own.path));
            self.problems.extend(own.problems);
        }
    }

    pub(crate) fn strategy(&mut self) {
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
}
