//! A secret that the deployment deletes or rewrites while it holds a database's password.

use holdfast_template::Difference;

use super::super::Entry;
use super::super::declaration::{Declaration, is_blank};
use super::super::edit::Edit;
use super::super::locator::Locator;
use super::super::presence::Presence;
use super::super::stores::Reading;
use super::super::update::Update;
use super::{Deletion, keys};
use crate::resources::passwords::{LOGINS, Login, MANAGED};
use crate::resources::stores::SECRET_TYPE;

pub(super) fn check<'a>(locator: Locator<'a>, update: &Update<'a>, before: &Declaration<'_>, entry: &mut Entry) {
    let is_managed = |declaration: &Declaration<'_>| is_blank(declaration.at(MANAGED)) != Some(true);
    if is_managed(before) && update.after.as_ref().is_none_or(is_managed) {
        keys::check_for_password(locator, before, "MasterUserSecret.KmsKeyId", entry);
    }
    let declared = LOGINS.iter().find(|login| !before.at(login.password).is_absent());
    if declared.is_none() && is_managed(before) {
        return;
    }
    let login = declared.unwrap_or(&LOGINS[0]);
    let mut readings = Reading::all_in(locator, before.at(login.password));
    if readings.is_empty() {
        readings = Reading::attached_to(locator, update.logical_id);
    }
    for reading in readings {
        check_reading(locator, (before, successor(locator.home, update)), login, &reading, entry);
    }
}

fn check_reading<'a>(
    locator: Locator<'a>,
    (before, holder): (&Declaration<'_>, &Update<'_>),
    login: &Login,
    reading: &Reading<'a>,
    entry: &mut Entry,
) {
    let (store, id) = (reading.store, reading.store.id());
    let after = holder.after.as_ref().filter(|_| !matches!(holder.condition.presence, Presence::Leaves));
    if after.is_some_and(|after| is_blank(after.at(login.alternative)) == Some(false)) {
        return;
    }
    let password = after.map(|after| after.at(login.password)).filter(|it| is_blank(it) != Some(true));
    let reads_it = |value| Reading::all_in(locator, value).iter().any(|it| it.store == store && !it.is_new);
    if password.is_some_and(|password| password != before.at(login.password) && !reads_it(password)) {
        return;
    }

    let noun = if store.resource.type_name() == SECRET_TYPE { "secret" } else { "parameter" };
    if let Some(deletion) = Deletion::of(store) {
        return entry.mark_unsafe(deletion.explain(noun, store, "nothing holds its password"));
    }
    let Update { before, changes, .. } = store.update();
    if let Some(declared) = before.filter(|_| changes.iter().all(|change| change.path != "KmsKeyId")) {
        keys::check_for_password(store.locator, &declared, "KmsKeyId", entry);
    }
    let is_sent = password.zip(holder.before.as_ref()).is_some_and(|(new, before)| new != before.at(login.password));
    let verb = match reading.difference() {
        Difference::Certain if !is_sent => "gets",
        Difference::Possible if !is_sent => "may get",
        _ => return,
    };
    entry.mark_unsafe(format!(
        "Its {noun} {store} {verb} a new password, which the database is not given, so whoever reads {id} cannot log \
         in. Put {id} back, or add a second {noun} and point {} at that.",
        login.password
    ));
}

/// The resource that stands for the database after the deployment: the one that adopts it, or else this one.
fn successor<'e, 't>(edit: &'e Edit<'t>, update: &'e Update<'t>) -> &'e Update<'t> {
    if !matches!(update.condition.presence, Presence::Leaves) {
        return update;
    }
    let adopts_it = |twin: &&Update<'_>| {
        edit.adoptions.source_of(twin.logical_id).is_some_and(|source| source.logical_id() == update.logical_id)
    };
    edit.databases().map(|(twin, _)| twin).find(adopts_it).unwrap_or(update)
}
