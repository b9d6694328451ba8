//! A template as its author thinks of it: databases, each with what belongs to it.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use crate::engine::Engine;

#[derive(Clone, Debug, Default)]
pub(crate) struct Blueprint {
    pub(crate) databases: Vec<Database>,
}

#[derive(Clone, Debug)]
pub(crate) struct Database {
    pub(crate) logical_id: String,
    /// The prefix of the logical ids of its key and its groups. It stays the same when the database is renamed.
    pub(crate) stem: String,
    /// The logical id of the nested stack that declares it, if the root does not.
    pub(crate) home: Option<String>,
    pub(crate) engine: Engine,
    pub(crate) manager: Manager,
    /// The database's properties, without those that refer to its key and its groups. Every scalar is a string.
    pub(crate) properties: Value,
    pub(crate) key: Option<Removal>,
    /// The keys that it had before, oldest first. `None` for one that has left the template.
    pub(crate) former_keys: Vec<Option<Removal>>,
    /// The families for which the template has parameter groups.
    pub(crate) families: BTreeSet<String>,
    pub(crate) uses_groups: bool,
    /// A static parameter of the members' groups.
    pub(crate) static_parameter: Option<usize>,
    pub(crate) relays: usize,
    /// The declaration before the last edit that asked for a green.
    pub(crate) blue: Option<Box<Database>>,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Manager {
    Holdfast,
    CloudFormation(Removal),
}

/// A `DeletionPolicy`.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Removal {
    Default,
    Retain,
}

type Resources = Map<String, Value>;

impl Blueprint {
    /// The template of a nested stack, or of the root for `None`. Null if there is no such nested stack.
    pub(crate) fn template(&self, home: Option<&str>) -> Value {
        if home.is_some_and(|home| !self.nested_stacks().contains(home)) {
            return Value::Null;
        }
        let mut resources = Resources::new();
        // A template needs a resource, even when its last database has left.
        resources.insert("Topic".to_owned(), json!({ "Type": "AWS::SNS::Topic" }));
        self.databases.iter().filter(|it| it.home.as_deref() == home).for_each(|it| it.declare(&mut resources));
        for nested in self.nested_stacks().into_iter().filter(|_| home.is_none()) {
            let properties = json!({ "TemplateURL": nested });
            resources.insert(nested.to_owned(), native("AWS::CloudFormation::Stack", &properties, Removal::Default));
        }
        json!({ "Resources": resources })
    }

    /// The logical ids of the nested stacks, which are also their `TemplateURL`s. A nested stack leaves the template
    /// with its last database.
    pub(crate) fn nested_stacks(&self) -> BTreeSet<&str> {
        self.databases.iter().filter_map(|it| it.home.as_deref()).collect()
    }
}

impl Database {
    pub(crate) fn is_holdfasts(&self) -> bool {
        self.manager == Manager::Holdfast
    }

    pub(crate) fn text(&self, property: &str) -> Option<&str> {
        self.properties[property].as_str()
    }

    pub(crate) fn set(&mut self, property: &str, value: impl Into<Value>) {
        self.properties[property] = value.into();
    }

    pub(crate) fn unset(&mut self, property: &str) -> Option<Value> {
        self.properties.as_object_mut()?.remove(property)
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.text(self.engine.name_property())
    }

    pub(crate) fn version(&self) -> &str {
        self.text(self.engine.version_property()).unwrap_or_default()
    }

    /// Declares the groups that the version needs, too.
    pub(crate) fn set_version(&mut self, version: &str) {
        self.set(self.engine.version_property(), version);
        self.families.extend(self.uses_groups.then(|| self.engine.family(version)));
    }

    pub(crate) fn size(&self) -> Option<usize> {
        self.text("AllocatedStorage")?.parse().ok()
    }

    pub(crate) fn members(&self) -> &[Value] {
        self.properties[self.engine.members_property()].as_array().map_or(&[], Vec::as_slice)
    }

    pub(crate) fn set_members(&mut self, members: Vec<Value>) {
        self.set(self.engine.members_property(), members);
    }

    fn declare(&self, resources: &mut Resources) {
        let mut properties = self.properties.clone();
        self.declare_key(resources, &mut properties);
        self.declare_groups(resources, &mut properties);
        let resource = match self.manager {
            Manager::Holdfast => {
                properties["ServiceToken"] = holdfast_sim::SERVICE_TOKEN.into();
                self.declare_relays(resources);
                json!({ "Type": self.engine.holdfast_type(), "Properties": properties })
            }
            Manager::CloudFormation(removal) => {
                properties.as_object_mut().and_then(|properties| properties.remove(self.engine.members_property()));
                self.declare_native_members(resources, removal);
                native(self.engine.native_type(), &properties, removal)
            }
        };
        resources.insert(self.logical_id.clone(), resource);
    }

    fn declare_key(&self, resources: &mut Resources, properties: &mut Value) {
        let id = |number: usize| format!("{}Key{number}", self.stem);
        for (number, removal) in self.former_keys.iter().chain([&self.key]).enumerate() {
            resources.extend(removal.map(|removal| (id(number), native("AWS::KMS::Key", &json!({}), removal))));
        }
        let Some(id) = self.key.map(|_| id(self.former_keys.len())) else { return };
        if self.engine.is_rds() {
            properties["StorageEncrypted"] = "true".into();
            properties["KmsKeyId"] = json!({ "Ref": id });
        } else {
            properties["EncryptionAtRestOptions"] = json!({ "Enabled": "true", "KmsKeyId": { "Ref": id } });
        }
    }

    /// The groups allow blue/green. Only MariaDB gets an option group, since that forbids a major upgrade on a green.
    fn declare_groups(&self, resources: &mut Resources, properties: &mut Value) {
        let id = |of: &str, family: &str| format!("{}{of}Group{}", self.stem, family.replace(['-', '.'], ""));
        let (is_aurora, has_options) = (self.engine.is_aurora(), self.engine == Engine::MariaDb);
        let replication = if self.engine.is_postgresql() {
            json!({ "rds.logical_replication": "1" })
        } else {
            json!({ "binlog_format": "ROW" })
        };
        let mut of_members = if is_aurora { json!({}) } else { replication.clone() };
        if let Some(value) = self.static_parameter {
            let name = if self.engine.is_postgresql() { "max_prepared_transactions" } else { "back_log" };
            of_members[name] = value.to_string().into();
        }
        for family in &self.families {
            let group = |type_name, parameters: &Value| {
                let properties = json!({ "Description": family, "Family": family, "Parameters": parameters });
                native(type_name, &properties, Removal::Default)
            };
            resources.insert(id("Member", family), group("AWS::RDS::DBParameterGroup", &of_members));
            if is_aurora {
                resources.insert(id("Cluster", family), group("AWS::RDS::DBClusterParameterGroup", &replication));
            } else if has_options {
                let (engine, major) = family.split_at(self.engine.name().len());
                let options =
                    json!({ "EngineName": engine, "MajorEngineVersion": major, "OptionGroupDescription": family });
                resources.insert(id("Option", family), native("AWS::RDS::OptionGroup", &options, Removal::Default));
            }
        }
        if !self.uses_groups {
            return;
        }
        let group = |of| json!({ "Ref": id(of, &self.engine.family(self.version())) });
        if is_aurora {
            properties["DBClusterParameterGroupName"] = group("Cluster");
        } else {
            properties["DBParameterGroupName"] = group("Member");
        }
        if has_options {
            properties["OptionGroupName"] = group("Option");
        }
        // The other replicas follow their source's group.
        let members = properties.get_mut(self.engine.members_property()).and_then(Value::as_array_mut);
        for member in members.into_iter().flatten().filter(|member| is_aurora || member["Name"] == "a") {
            member["DBParameterGroupName"] = group("Member");
        }
    }

    fn declare_relays(&self, resources: &mut Resources) {
        let mut previous = self.logical_id.clone();
        for number in 1..=self.relays {
            let operation = json!({ "Fn::GetAtt": [previous, "Operation"] });
            let mut properties = json!({ "ServiceToken": holdfast_sim::SERVICE_TOKEN, "Operation": operation });
            if let Some(timeout) = self.text("ServiceTimeout") {
                properties["ServiceTimeout"] = timeout.into();
            }
            previous = format!("{}Relay{number}", self.logical_id);
            resources.insert(previous.clone(), json!({ "Type": "Custom::HoldfastRelay", "Properties": properties }));
        }
    }

    fn declare_native_members(&self, resources: &mut Resources, removal: Removal) {
        let owner = if self.engine.is_aurora() { "DBClusterIdentifier" } else { "SourceDBInstanceIdentifier" };
        for member in self.members() {
            let name = member["Name"].as_str().unwrap_or_default();
            let properties = json!({
                owner: { "Ref": self.logical_id },
                "DBInstanceClass": member["DBInstanceClass"],
                "DBInstanceIdentifier": format!("{}-{name}", self.name().unwrap_or_default()),
                "Engine": self.engine.name(),
            });
            let id = format!("{}Member{name}", self.logical_id);
            resources.insert(id, native("AWS::RDS::DBInstance", &properties, removal));
        }
    }
}

fn native(type_name: &str, properties: &Value, removal: Removal) -> Value {
    let mut resource = json!({ "Type": type_name, "Properties": properties });
    if removal == Removal::Retain {
        resource["DeletionPolicy"] = "Retain".into();
    }
    resource
}
