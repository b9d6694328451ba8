//! Whose keys a command signs with.

use std::process::Output;

use crate::served;
use crate::shop::{Shop, example};

const CONFIG: &str = "
[profile sandbox]
aws_access_key_id = sandbox
aws_secret_access_key = dummy

[profile keyless]
region = us-east-1
";

/// Runs `status` with the key `dummy` in its environment, and gives the keys that signed its calls.
fn status(shop: &Shop, arguments: &[&str], variables: &[(&str, &str)]) -> (Output, Vec<String>) {
    let config = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&config, CONFIG).unwrap();
    let variables = [variables, &[("AWS_CONFIG_FILE", config.path().to_str().unwrap())]].concat();
    let arguments = [&["status", "--stack", "shop"], arguments].concat();
    let (output, signers) = served::holdfast_with(&shop.simulation, &arguments, &variables, |_| {});
    (output, Vec::from_iter(signers))
}

#[test]
fn only_the_flag_wins_over_keys_in_the_environment() {
    let mut shop = Shop::with(&example("patch-upgrade/1-before"));
    shop.update(&example("patch-upgrade/2-after"));
    assert_eq!(status(&shop, &[], &[("AWS_PROFILE", "sandbox")]).1, ["dummy"]);

    let (output, signers) = status(&shop, &["--profile", "sandbox"], &[]);
    assert_eq!(signers, ["sandbox"]);
    let stdout = String::from_utf8(output.stdout).unwrap();
    assert!(stdout.contains(" --region us-east-1 --profile sandbox\n"), "removals stay in the account: {stdout}");
}

#[test]
fn a_profile_that_is_unknown_or_has_no_keys_makes_no_call() {
    let shop = Shop::with(&example("patch-upgrade/1-before"));
    for ((output, signers), cause) in [
        (status(&shop, &["--profile", "sandbx"], &[]), "there is no AWS profile named sandbx"),
        (status(&shop, &[], &[("AWS_PROFILE", "sandbx")]), "there is no AWS profile named sandbx"),
        (status(&shop, &["--profile", "keyless"], &[]), "credentials"),
    ] {
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), signers), (Some(2), Vec::new()), "{stderr}");
        assert!(stderr.contains(cause), "{stderr}");
    }
}
