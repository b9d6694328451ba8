//! Rules that span several properties, and need no look at AWS.

use crate::model::{Refusal, Settings, Value};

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

    pub(crate) fn monitoring(&mut self) {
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
