//! Finds what Holdfast made for a stack and no stack lists. Such a thing is a leftover only if nothing declares it and
//! no running work uses it. If that is uncertain it is withheld: the report names it, but gives no command to remove
//! it.

use std::collections::HashSet;

use holdfast_aws::inventory::{self, Domain};
use holdfast_aws::{Aws, Error, stacks};
use holdfast_core::Tags;
use holdfast_core::ownership::{NAME, Owner};

use super::needs::{self, DOMAINS, INSTANCES, Namespace, Needs};
use super::roles::{Account, Inventory, belongs_to};
use super::search::{Found, Search};
use super::{Leftover, LeftoverKind, Withheld, removal};

/// The leftovers of several stacks, and what is withheld. What no tag ties to a stack is listed once.
pub(super) async fn of_all(
    aws: &Aws,
    stacks: &[String],
    account: &Account,
    needs: &Needs,
) -> Result<(Vec<Leftover>, Vec<Withheld>), Error> {
    let (mut leftovers, mut withheld) = (Vec::new(), Vec::new());
    for stack in stacks {
        let (more_leftovers, more_withheld) = of(aws, stack, account, needs).await?;
        leftovers.extend(more_leftovers);
        withheld.extend(more_withheld);
    }
    leftovers.retain(|it| it.is_of_this_stack || withheld.iter().all(|kept| kept.name != it.name));
    leftovers.sort_by_cached_key(|it| (it.kind, it.name.clone(), it.removal.clone(), !it.is_of_this_stack));
    leftovers.dedup_by(|a, b| a.removal == b.removal);
    Ok((leftovers, withheld))
}

async fn of(aws: &Aws, stack: &str, account: &Account, needs: &Needs) -> Result<(Vec<Leftover>, Vec<Withheld>), Error> {
    let mut found = Vec::new();
    for inventory in &account.rds {
        found.extend(in_rds(aws, stack, inventory, needs).await?);
    }
    let is_own = |domain: &&Domain| belongs_to(stack, &domain.tags) && domain.tags.get(NAME) == Some(&domain.name);
    for domain @ Domain { name, tags } in account.domains.iter().filter(is_own) {
        if !needs.lists(DOMAINS, name) && !is_listed_elsewhere(aws, DOMAINS, name, tags).await? {
            found.push(unlisted_domain(domain, needs));
        }
    }

    let region = aws.config().region().map(ToString::to_string).unwrap_or_default();
    let (mut leftovers, mut withheld) = (Vec::new(), Vec::new());
    for Found { name, description, is_of_this_stack, verdict } in found {
        match verdict {
            Ok((kind, calls)) => {
                let removal = calls.iter().map(|call| format!("aws {call} --region {region}")).collect();
                leftovers.push(Leftover { kind, name, description, is_of_this_stack, removal });
            }
            Err(reason) => withheld.extend(is_of_this_stack.then_some(Withheld { name, description, reason })),
        }
    }
    Ok((leftovers, withheld))
}

async fn in_rds(aws: &Aws, stack: &str, inventory: &Inventory, needs: &Needs) -> Result<Vec<Found>, Error> {
    let namespace = Namespace::Databases(inventory.kind);
    let databases: Vec<_> =
        inventory.databases.iter().filter_map(|it| Some((it, inventory.role_of(stack, it)?))).collect();
    let mut listed = HashSet::new();
    for (database, _) in &databases {
        let name = database.name.as_str();
        if needs.lists(namespace, name) || is_listed_elsewhere(aws, namespace, name, &database.tags).await? {
            listed.insert((namespace, name));
            continue;
        }
        for member in &database.members {
            if is_listed_elsewhere(aws, INSTANCES, member, &Tags::new()).await? {
                listed.insert((INSTANCES, member));
            }
        }
    }
    let search = Search { stack, inventory, needs, listed, now: aws.now() };
    let found = databases.into_iter().filter_map(|(database, role)| search.database(database, role));
    Ok(found.chain(inventory.snapshots.iter().filter_map(|snapshot| search.snapshot(snapshot))).collect())
}

fn unlisted_domain(Domain { name, tags }: &Domain, needs: &Needs) -> Found {
    let unneeded = needs.check_unneeded(DOMAINS, name, Owner::named_in(tags).as_ref());
    let description = match unneeded {
        Ok(()) => "a retained domain, of which a delete leaves no snapshot",
        Err(_) => "a domain that the stack does not list",
    };
    let verdict = unneeded.map(|()| (LeftoverKind::RetainedDomain, removal::of_domain(name)));
    Found { name: name.clone(), description: description.into(), is_of_this_stack: true, verdict }
}

/// Whether another stack lists this database or member.
/// One that was imported as a native resource still has Holdfast's tags.
async fn is_listed_elsewhere(aws: &Aws, namespace: Namespace, name: &str, tags: &Tags) -> Result<bool, Error> {
    for stack in inventory::possible_holders(aws, name, tags).await? {
        if needs::lists(&stacks::resources(aws, &stack).await?, namespace, name) {
            return Ok(true);
        }
    }
    Ok(false)
}
