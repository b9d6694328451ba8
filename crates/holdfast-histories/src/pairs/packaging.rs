//! Hands a design's templates to `plan` as files, and to the simulator as deployments.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

use holdfast_sim::{ACCOUNT_ID, Deployment, REGION};
use serde_json::{Value, json};

use super::design::Stack;
use super::templates::Templates;
use crate::commands::parse;

impl Templates<'_> {
    /// Writes the files, and gives the path that `plan` takes.
    pub(super) fn save(&self, directory: &Path) -> io::Result<PathBuf> {
        let write = |file: &str, content: &Value| fs::write(directory.join(file), format!("{content:#}\n"));
        fs::create_dir_all(directory)?;
        self.stacks().try_for_each(|(index, stack)| write(&stack.file, &self.templates[index]))?;
        if !self.design.is_assembly {
            return Ok(directory.join(&self.design.stacks[0].file));
        }
        write("assets.json", &self.assets())?;
        write("manifest.json", &self.manifest())?;
        Ok(directory.into())
    }

    /// The top-level stacks, in order. They are not read back from the files, since that would share code with `plan`.
    pub(super) fn deployments(&self) -> impl Iterator<Item = Deployment> {
        let nested = self.nested().map(|(index, _)| (self.url(index), parse(&self.templates[index])));
        let nested = BTreeMap::from_iter(nested);
        self.roots().map(move |(index, stack)| {
            let (template, mut parameters) = (&self.templates[index], self.parameters.clone());
            parameters.retain(|name, _| !template["Parameters"][name].is_null());
            Deployment { parameters, nested_templates: nested.clone(), ..Deployment::new(&stack.id, parse(template)) }
        })
    }

    /// A nested stack's `TemplateURL`. The CDK names the object after its content.
    pub(super) fn url(&self, stack: usize) -> String {
        if self.design.is_assembly {
            format!("https://s3.amazonaws.com/assets/{}.json", self.digest(stack))
        } else {
            self.design.stacks[stack].file.clone()
        }
    }

    fn digest(&self, stack: usize) -> String {
        format!("{:016x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(self.templates[stack].to_string()))
    }

    fn assets(&self) -> Value {
        let files = self.nested().map(|(index, stack)| {
            let digest = self.digest(index);
            let destinations = json!({ "current": { "objectKey": format!("{digest}.json") } });
            (digest, json!({ "source": { "path": stack.file }, "destinations": destinations }))
        });
        json!({ "files": Value::from_iter(files) })
    }

    /// Each stack depends on those before it.
    fn manifest(&self) -> Value {
        let mut artifacts =
            json!({ "Assets": { "type": "cdk:asset-manifest", "properties": { "file": "assets.json" } } });
        let mut earlier = vec!["Assets"];
        for (_, stack) in self.roots() {
            artifacts[&stack.id] = json!({
                "type": "aws:cloudformation:stack",
                "environment": format!("aws://{ACCOUNT_ID}/{REGION}"),
                "properties": { "templateFile": stack.file },
                "dependencies": earlier,
            });
            earlier.push(&stack.id);
        }
        json!({ "version": "48.0.0", "artifacts": artifacts })
    }

    fn stacks(&self) -> impl Iterator<Item = (usize, &Stack)> {
        self.design.stacks.iter().enumerate().filter(|(index, _)| self.design.is_declared(*index))
    }

    fn roots(&self) -> impl Iterator<Item = (usize, &Stack)> {
        self.stacks().filter(|(_, stack)| stack.parent.is_none())
    }

    fn nested(&self) -> impl Iterator<Item = (usize, &Stack)> {
        self.stacks().filter(|(_, stack)| stack.parent.is_some())
    }
}
