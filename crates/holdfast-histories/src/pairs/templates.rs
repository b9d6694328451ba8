//! Writes the templates of a design.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::declarations::{declaration, member, name_property};
use super::design::{Condition, Database, Design, Key, Kind, Setting, Source};

pub(super) struct Templates<'a> {
    pub(super) design: &'a Design,
    /// By the stack's index. That of a removed stack is null.
    pub(super) templates: Vec<Value>,
    /// The values of the top-level stacks' parameters.
    pub(super) parameters: BTreeMap<String, String>,
}

impl<'a> Templates<'a> {
    pub(super) fn new(design: &'a Design) -> Self {
        let mut this = Self { design, templates: vec![Value::Null; design.stacks.len()], parameters: BTreeMap::new() };
        (0..design.stacks.len()).filter(|it| design.is_declared(*it)).for_each(|stack| this.stack(stack));
        design.keys.iter().filter(|key| is_declared(design, key)).for_each(|key| this.key(key));
        design.databases.iter().filter(|it| design.is_declared(it.stack)).for_each(|it| this.database(it));
        // From the inside out, since a child's URL depends on its content.
        for (index, stack) in design.stacks.iter().enumerate().rev().filter(|(it, _)| design.is_declared(*it)) {
            let Some(parent) = stack.parent else { continue };
            this.templates[parent]["Resources"][&stack.id]["Properties"]["TemplateURL"] = this.url(index).into();
        }
        this
    }

    fn stack(&mut self, index: usize) {
        let stack = &self.design.stacks[index];
        for topic in 0..stack.topics {
            self.templates[index]["Resources"][format!("Topic{topic}")] = json!({ "Type": "AWS::SNS::Topic" });
        }
        let Some(parent) = stack.parent else { return };
        let mut resource = json!({ "Type": "AWS::CloudFormation::Stack" });
        if let Some(condition) = &stack.condition {
            resource["Condition"] = self.condition(parent, condition).into();
        }
        self.templates[parent]["Resources"][&stack.id] = resource;
    }

    fn key(&mut self, key: &Key) {
        let policy = if key.is_retained { "Retain" } else { "Delete" };
        let resources = &mut self.templates[key.stack]["Resources"];
        resources[&key.id] =
            json!({ "Type": "AWS::KMS::Key", "DeletionPolicy": policy, "Properties": { "Enabled": key.is_enabled } });
        resources[alias_id(key)] = json!({
            "Type": "AWS::KMS::Alias",
            "Properties": { "AliasName": key.alias, "TargetKeyId": { "Ref": key.id } },
        });
    }

    fn database(&mut self, database: &Database) {
        let Database { id, stack, .. } = database;
        let resource = self.resource(database);
        // A loop's variable stands in for the tenant.
        let resources = |tenant: &str| {
            let (id, mut resource) = (format!("{id}{tenant}"), resource.clone());
            if let Some(name) = &database.name {
                resource["Properties"][name_property(database.kind)] = json!({ "Fn::Sub": format!("{name}{tenant}") });
            }
            let member =
                (database.kind == Kind::NativeCluster).then(|| (format!("{id}Writer"), member(&id, &resource)));
            member.into_iter().chain([(id, resource)])
        };
        let declared: Vec<_> = match &database.tenants {
            None => resources("").collect(),
            Some(tenants) if database.is_unrolled => tenants.text.split(',').flat_map(resources).collect(),
            Some(tenants) => {
                let collection = match self.setting(*stack, tenants) {
                    Value::String(text) => text.split(',').collect(),
                    reference => {
                        self.templates[*stack]["Parameters"][&tenants.name]["Type"] = "CommaDelimitedList".into();
                        reference
                    }
                };
                self.templates[*stack]["Transform"] = "AWS::LanguageExtensions".into();
                let body = Value::from_iter(resources("${Tenant}"));
                vec![(format!("Fn::ForEach::{id}"), json!(["Tenant", collection, body]))]
            }
        };
        declared.into_iter().for_each(|(id, resource)| self.templates[*stack]["Resources"][id] = resource);
    }

    fn resource(&mut self, database: &Database) -> Value {
        let mut resource = declaration(database);
        if let Some(condition) = &database.condition {
            resource["Condition"] = self.condition(database.stack, condition).into();
        }
        for (path, setting) in &database.settings {
            *path.split('.').fold(&mut resource["Properties"], |within, name| &mut within[name]) =
                self.setting(database.stack, setting);
        }
        let Some(key) = database.key.map(|key| &self.design.keys[key]) else { return resource };
        let exists = is_declared(self.design, key);
        let name = if database.names_key_by_alias {
            if exists && key.stack == database.stack {
                resource["DependsOn"] = alias_id(key).into();
            }
            key.alias.as_str().into()
        } else if exists {
            self.carry(&format!("{}Arn", key.id), json!({ "Fn::GetAtt": [key.id, "Arn"] }), key.stack, database.stack)
        } else {
            return resource;
        };
        let properties = &mut resource["Properties"];
        if database.kind.is_domain() {
            properties["EncryptionAtRestOptions"] = json!({ "Enabled": true, "KmsKeyId": name });
        } else {
            (properties["StorageEncrypted"], properties["KmsKeyId"]) = (true.into(), name);
        }
        resource
    }

    /// Declares the condition, and gives its name.
    fn condition(&mut self, stack: usize, Condition { stage, wanted }: &Condition) -> String {
        let name = format!("Is{}", stage.name);
        self.templates[stack]["Conditions"][&name] = json!({ "Fn::Equals": [self.setting(stack, stage), wanted] });
        name
    }

    /// Declares whatever brings the value to the stack, and gives its expression there.
    fn setting(&mut self, stack: usize, Setting { name, text, source }: &Setting) -> Value {
        let literal = json!(text);
        match source {
            Source::Parameter { default } => {
                let root = self.design.root_of(stack);
                let declared = &mut self.templates[root]["Parameters"][name];
                declared["Type"] = "String".into();
                default.iter().for_each(|default| declared["Default"] = json!(default));
                self.parameters.insert(name.clone(), text.clone());
                self.carry(name, json!({ "Ref": name }), root, stack)
            }
            Source::Parent => self.carry(name, literal, self.design.stacks[stack].parent.unwrap_or(stack), stack),
            Source::Mapping => {
                self.templates[stack]["Mappings"][name] = json!({ "Current": { "Value": text } });
                json!({ "Fn::FindInMap": [name, "Current", "Value"] })
            }
            Source::Substitution => json!({ "Fn::Sub": ["${Value}", { "Value": text }] }),
            Source::If { condition, otherwise } => {
                json!({ "Fn::If": [self.condition(stack, condition), text, otherwise] })
            }
            Source::Stack(other) if self.design.is_declared(*other) => self.carry(name, literal, *other, stack),
            Source::Stack(_) | Source::Literal => literal,
        }
    }

    /// Brings a value from one stack to another: by an export, or up through outputs and down through parameters.
    fn carry(&mut self, name: &str, value: Value, from: usize, to: usize) -> Value {
        let design = self.design;
        match (design.stacks[from].parent, design.stacks[to].parent) {
            _ if from == to => value,
            (_, Some(parent)) if design.lineage(to).any(|it| it == from) => {
                let passed = self.carry(name, value, from, parent);
                self.templates[parent]["Resources"][&design.stacks[to].id]["Properties"]["Parameters"][name] = passed;
                self.templates[to]["Parameters"][name] = json!({ "Type": "String" });
                json!({ "Ref": name })
            }
            (Some(parent), _) if design.root_of(from) == design.root_of(to) => {
                self.templates[from]["Outputs"][name]["Value"] = value;
                self.carry(
                    name,
                    json!({ "Fn::GetAtt": [design.stacks[from].id, format!("Outputs.{name}")] }),
                    parent,
                    to,
                )
            }
            _ => {
                self.templates[from]["Outputs"][name] = json!({ "Value": value, "Export": { "Name": name } });
                json!({ "Fn::ImportValue": name })
            }
        }
    }
}

fn is_declared(design: &Design, key: &Key) -> bool {
    !key.is_removed && design.is_declared(key.stack)
}

fn alias_id(key: &Key) -> String {
    key.alias.replace("alias/", "Alias")
}
