//! The AWS CLI commands that carry the move out.

use std::path::{Path, PathBuf};

use holdfast_template::Template;

use crate::output::shell::word;

pub(super) struct Script<'a> {
    pub templates: [PathBuf; 3],
    pub import_file: PathBuf,
    pub stack: Option<&'a str>,
    /// They lead each command to the account and the Region of this run.
    pub flags: String,
    pub template: &'a Template,
}

impl Script<'_> {
    /// Without anything to import, the last template can be deployed straight after the first.
    pub(super) fn commands(&self, has_imports: bool) -> Vec<String> {
        let [first, second, third] = &self.templates;
        let deploy = |path: &Path| {
            self.command(
                "deploy",
                &format!(" --template-file {}{}", word(&path.to_string_lossy()), self.capabilities()),
            )
        };
        let import = Some(second).filter(|_| has_imports).into_iter().flat_map(|path| self.import(path));
        [deploy(first)].into_iter().chain(import).chain([deploy(third)]).collect()
    }

    fn import(&self, template: &Path) -> [String; 4] {
        const NAME: &str = " --change-set-name eject";
        let url = |path: &Path| word(&format!("file://{}", path.display()));
        // Unlike `deploy`, a change set puts a parameter that it is not told of back to its default.
        let keep = |name| format!(" {}", word(&format!("ParameterKey={name},UsePreviousValue=true")));
        let parameters: String = self.template.parameters().map(|parameter| keep(parameter.name())).collect();
        let options = format!(
            "{NAME} --change-set-type IMPORT --template-body {} --resources-to-import {}{}{parameters}{}",
            url(template),
            url(&self.import_file),
            if parameters.is_empty() { "" } else { " --parameters" },
            self.capabilities(),
        );
        [
            self.command("create-change-set", &options),
            self.command("wait change-set-create-complete", NAME),
            self.command("execute-change-set", NAME),
            self.command("wait stack-import-complete", ""),
        ]
    }

    fn command(&self, operation: &str, options: &str) -> String {
        format!(
            "aws cloudformation {operation} --stack-name {}{options}{}",
            word(self.stack.unwrap_or("STACK")),
            self.flags
        )
    }

    fn capabilities(&self) -> &'static str {
        let may_make_roles = |name: &str| {
            ["AWS::IAM::", "AWS::Serverless::", "AWS::CloudFormation::Stack"].iter().any(|it| name.starts_with(it))
        };
        let is_needed = self.template.resources().any(|resource| may_make_roles(resource.type_name()));
        if is_needed { " --capabilities CAPABILITY_NAMED_IAM CAPABILITY_AUTO_EXPAND" } else { "" }
    }
}
