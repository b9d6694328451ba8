//! Creating and deleting a domain.

use super::domain::{find, invalid};
use super::{Domain, DomainPhase, PassingError, changes, options, version};
use crate::api::{Answer, ApiError, Input, Tags, tags};
use crate::cloud::Cloud;

/// A parameter that marks a call as made by CloudFormation's native handler. That handler is assumed to work around the
/// service's quirks, so the simulator spares it those.
pub(crate) const BY_NATIVE_HANDLER: &str = "ByNativeHandler";

/// If the name is taken, this overwrites the existing domain's settings, as AWS has been seen to do.
pub(super) fn create(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let name = input.required("DomainName")?;
    let is_allowed = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || letter == '-';
    if !(3..=28).contains(&name.len())
        || !name.starts_with(|first: char| first.is_ascii_lowercase())
        || !name.chars().all(is_allowed)
    {
        return Err(invalid("A domain's name must be 3 to 28 characters that match [a-z][a-z0-9\\-]+"));
    }
    let existing = cloud.account.domains.get(name).cloned();
    if existing.as_ref().is_some_and(|domain| domain.phase == DomainPhase::Deleting) {
        return Err(PassingError::StillBeingDeleted.into());
    }
    let is_native = input.is_on(BY_NATIVE_HANDLER);
    if !is_native {
        cloud.script.domains.admit(cloud.account.now)?;
        if input.within("IdentityCenterOptions").is_on("EnabledAPIAccess") {
            return Err(ApiError::new("InternalException", "An internal error occurred.").with_status(500));
        }
    }
    let mut domain = match existing.clone() {
        Some(domain) => domain,
        None => Domain {
            name: name.to_owned(),
            version: version::resolve(cloud, input.text("EngineVersion"))?,
            data: cloud.new_data(),
            phase: DomainPhase::Creating,
            tags: Tags::new(),
            options: options::defaults(),
            software_update_due: None,
            created: cloud.account.now,
            changes: Vec::new(),
            attempts: Vec::new(),
            changing: false,
            taggable_from: cloud.account.now,
            cached_tags: (Tags::new(), cloud.account.now + cloud.script.domains.tag_lag),
        },
    };
    let options = options::updated(&cloud.account, &domain, input)?;
    if !is_native {
        options::check_superfluous(&domain, &options, input)?;
    }
    domain.options = options;
    domain.tags = tags::merged(&domain.tags, tags::read(input, "TagList"), "ValidationException")?;
    let (data, answer) = (domain.data, domain.show_status());
    cloud.account.domains.insert(name.to_owned(), domain);
    if existing.is_some() {
        return Ok(answer);
    }
    let rejection = if is_native { None } else { cloud.script.domains.rejected_creations.pop_front() };
    match rejection {
        Some(reason) => changes::reject_creation(cloud, data, reason),
        None => cloud.after(cloud.settings.durations.create_domain, move |cloud| {
            cloud.edit_domain(data, |domain| domain.phase = DomainPhase::Active)
        }),
    }
    Ok(answer)
}

/// A domain has no deletion protection and no final snapshot.
pub(super) fn delete(cloud: &mut Cloud, input: Input<'_>) -> Answer {
    let domain = find(&cloud.account, input)?;
    let (name, data) = (domain.name.clone(), domain.data);
    if domain.phase != DomainPhase::Deleting {
        cloud.edit_domain(data, |domain| domain.phase = DomainPhase::Deleting);
        cloud.after(cloud.settings.durations.delete, move |cloud| {
            cloud.account.domains.remove(&name);
            cloud.announce(&name, "is deleted");
        });
    }
    find(&cloud.account, input).map(Domain::show_status)
}
