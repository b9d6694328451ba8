//! A request writes only to what is its resource's, or to what it may claim.

use holdfast_sim::{Account, Call, Caller, StackStatus, Tags};
use serde_json::Value;

use super::Property::NothingForeignIsWritten;
use super::asked::{Asked, Kind, LOGICAL_ID_TAG, STACK_TAG, declared_members};
use super::live::{self, Live, is_green_of};
use super::{Case, Violation};
use crate::evidence::Moment;

pub(super) fn check(case: &Case<'_>) -> Vec<Violation> {
    let trespasses = case.attempts().filter_map(|(asked, moment)| {
        let (call, why) = (&moment.call, trespass(case, asked, moment)?);
        let violation = NothingForeignIsWritten.broken(call.at, format!("{asked} called {} {why}", call.action));
        (!is_excused(case, asked, call)).then_some(violation)
    });
    trespasses.collect()
}

/// A database that was swapped behind a stale read is the role's to defend, so the call must have been turned down.
fn is_excused<'a>(case: &Case<'a>, asked: &Asked<'a>, call: &Call) -> bool {
    let was_accepted = case.writes_of(asked).any(|it| it == call);
    (!was_accepted && case.missed_an_outsider(asked, call.at))
        || case.missed_a_promotion(asked, call)
        || case.lost_a_race_for_its_name(asked, call)
}

/// The resource that a write changes.
struct Target<'a> {
    name: &'a str,
    tags: &'a Tags,
    /// The resource's database: the cluster for a member, the source for a replica, and otherwise the resource itself.
    database: Live<'a>,
}

/// `None` if it does not exist, so that the call can do no harm.
fn target<'a>(call: &Call, account: &'a Account) -> Option<Target<'a>> {
    let text = |names: &[&str]| names.iter().find_map(|name| call.parameters[name].as_str());
    let rds = &account.rds;
    let instance = text(&["SourceDBInstanceIdentifier", "DBInstanceIdentifier", "ResourceName", "Source"]);
    if let Some(instance) = instance.and_then(|name| rds.instance(name)) {
        return Some(Target { name: &instance.id, tags: &instance.tags, database: Live::around(account, instance)? });
    }
    let name = text(&["DBClusterIdentifier", "ResourceName", "ResourceArn", "Source", "DomainName", "ARN"])?;
    let domain = || account.domains.values().find(|it| it.name == name || it.arn() == name).map(Live::Domain);
    let database = rds.cluster(name).map(Live::Cluster).or_else(domain)?;
    Some(Target { name: database.name(), tags: database.tags(), database })
}

fn trespass(case: &Case<'_>, asked: &Asked<'_>, moment: &Moment) -> Option<String> {
    let Moment { call, account } = moment;
    if !matches!(call.caller, Caller::Function { in_execution: true, .. }) {
        return Some("outside an execution".to_owned());
    }
    if let Some(id) = call.parameters["BlueGreenDeploymentIdentifier"].as_str() {
        let deployment = account.rds.blue_greens().find(|it| it.id == id)?;
        let blue = Live::find(account, asked.kind(), case.database_name(asked).unwrap_or_default());
        let is_ours = asked.is_named_in(&deployment.tags) || blue.is_some_and(|blue| asked.is_named_in(blue.tags()));
        return (!is_ours).then(|| format!("on {id}, which is another's"));
    }
    // RDS refuses a name that is taken. OpenSearch has been seen to overwrite.
    if asked.kind().is_rds() && live::creates(call) {
        return None;
    }
    let Target { name, tags, database } = target(call, account)?;
    let own_name = case.database_name(asked).unwrap_or_default();
    if is_green_of(database.name(), own_name) {
        return (!asked.is_named_in(database.tags())).then(|| format!("on {name}, which is another's green"));
    }
    if database.name() != own_name {
        return Some(format!("on {name}, though its database is {own_name:?}"));
    }
    let owns_database = asked.is_named_in(database.tags());
    let is_member = name != database.name();
    // An autoscaled reader is deleted with its cluster, and every member is rebooted for the cluster's new group.
    let goes_with_the_cluster = call.action == "RebootDBInstance" && asked.kind() == Kind::Cluster
        || call.action == "DeleteDBInstance" && name.starts_with("application-autoscaling-");
    if asked.is_named_in(tags) || owns_database && goes_with_the_cluster || is_handing_back(case, asked, call, name) {
        return None;
    }
    let is_declared = || declared_members(asked.properties(), own_name).iter().any(|(id, _)| id == name);
    let may_claim = asked.goes_forward() && (!is_member || is_declared());
    if !call.action.starts_with("AddTags") || !may_claim || !(asked.adopts() || is_member && owns_database) {
        return Some(format!("on {name}, which is not its own"));
    }
    holder(case, call, name, tags, account).map(|holder| format!("to claim {name}, which {holder} still holds"))
}

/// Whether the call finishes returning a resource to its earlier owner. That takes two calls, and after the first the
/// tags no longer name the request's resource.
fn is_handing_back(case: &Case<'_>, asked: &Asked<'_>, call: &Call, name: &str) -> bool {
    let was_own = |earlier: &Moment| {
        target(&earlier.call, &earlier.account).is_some_and(|it| it.name == name && asked.is_named_in(it.tags))
    };
    let mut earlier = case.evidence.moments.iter().filter(|it| asked.made(&it.call) && it.call.at <= call.at);
    call.action.contains("Tags") && !asked.goes_forward() && earlier.any(was_own)
}

/// The resource, Holdfast's or native, that keeps `name` from being claimed.
fn holder(case: &Case<'_>, call: &Call, name: &str, tags: &Tags, account: &Account) -> Option<String> {
    let is_always = |stack_id: &str, logical_id: &str, is_so: &dyn Fn(&Value) -> bool| {
        case.templates_at(stack_id, call.at).iter().all(|template| is_so(&template["Resources"][logical_id]))
    };
    if let (Some(stack_id), Some(logical_id)) = (tags.get(STACK_TAG), tags.get(LOGICAL_ID_TAG))
        && account.stack(stack_id).is_some_and(|stack| stack.status != StackStatus::DeleteComplete)
        && is_always(stack_id, logical_id, &Value::is_object)
    {
        return Some(logical_id.clone());
    }
    let listed = account.stacks.iter().flat_map(|stack| stack.resources.values().map(move |it| (stack, it)));
    let mut natives =
        listed.filter(|(_, it)| it.resource_type.starts_with("AWS::") && it.physical_id.as_deref() == Some(name));
    let is_exposed = |resource: &Value| resource["DeletionPolicy"] != "Retain";
    natives.find(|(stack, it)| is_always(&stack.id, &it.logical_id, &is_exposed)).map(|(_, it)| it.logical_id.clone())
}
