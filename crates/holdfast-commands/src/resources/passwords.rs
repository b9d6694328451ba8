//! Where a template holds passwords, which no output may show.

use std::collections::BTreeSet;

use holdfast_template::{Node, Template};

/// The properties that hold a database's password.
pub(crate) const PROPERTIES: [&str; 2] = ["MasterUserPassword", "TdeCredentialPassword"];
/// The switch by which RDS keeps the password in a secret of its own.
pub(crate) const MANAGED: &str = "ManageMasterUserPassword";
/// How RDS and OpenSearch Service declare the master user.
pub(crate) const LOGINS: [Login; 2] = [
    Login { password: PROPERTIES[0], alternative: MANAGED },
    Login {
        password: "AdvancedSecurityOptions.MasterUserOptions.MasterUserPassword",
        alternative: "AdvancedSecurityOptions.MasterUserOptions.MasterUserARN",
    },
];
/// Parts of names that suggest a secret.
/// Common typos are included, since a password under a mistyped name must be masked too.
const SECRET_WORDS: [&str; 7] = ["passw", "pasw", "passo", "userpass", "pwd", "secretstring", "secretaccesskey"];

pub(crate) struct Login {
    /// The path of the master password.
    pub password: &'static str,
    /// The path of the setting that makes a declared password needless.
    pub alternative: &'static str,
}

/// Whether a name suggests that its value is a secret.
pub(crate) fn suggests_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    SECRET_WORDS.iter().any(|word| name.contains(word))
}

/// The parameters that are `NoEcho`, or that give a password.
pub(crate) fn secret_parameters(template: &Template) -> BTreeSet<String> {
    let hidden = template.parameters().filter(|parameter| parameter.no_echo());
    let mut names: BTreeSet<_> = hidden.map(|parameter| parameter.name().to_owned()).collect();
    let mut pending: Vec<&Node> = template.resources().filter_map(|resource| resource.properties()).collect();
    while let Some(node) = pending.pop() {
        let passwords = PROPERTIES.iter().filter_map(|property| node.get(property));
        names.extend(passwords.filter_map(|password| Some(password.get("Ref")?.as_text()?.to_owned())));
        pending.extend(node.entries().map(|entry| entry.value()));
    }
    names
}
