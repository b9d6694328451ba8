//! IAM. Every call that the function makes is checked against the role in the provider's template.

mod needs;
mod statement;

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use holdfast_template::{Environment, Evaluator, Inputs, Template, Value};

pub(crate) use self::needs::Need;
use self::statement::Statement;
use crate::api::{ApiError, arn};
use crate::cloud::{Account, Call};

/// The template that `holdfast install` deploys.
pub const PROVIDER_TEMPLATE: &str = include_str!("../../../../deploy/provider.yaml");

static AS_INSTALLED: LazyLock<Role> = LazyLock::new(|| {
    let template = Template::parse(PROVIDER_TEMPLATE).expect("the provider's template is well formed");
    Role::new(&template, Inputs::default())
});

/// The function's role, and what it has been used for.
#[derive(Clone, Debug)]
pub struct Role {
    statements: Arc<[Statement]>,
    /// Each action that was needed and that only one statement allows, with that statement's position.
    relied_on: BTreeSet<(usize, String)>,
    denials: BTreeSet<String>,
}

impl Default for Role {
    fn default() -> Self {
        AS_INSTALLED.clone()
    }
}

impl Role {
    /// # Panics
    /// If the template has no `FunctionRole`, or that uses more of IAM's language than is simulated.
    pub fn new(provider: &Template, parameters: Inputs) -> Self {
        let inputs = parameters.with_stack_id(&arn::stack("holdfast", "0"));
        let role = provider.resource("FunctionRole").expect("the template has the role");
        let properties = Evaluator::new(provider, &inputs).properties(role, &LogGroup).ok().and_then(|it| it.to_json());
        let properties = properties.expect("the role can be evaluated");
        let policies = properties["Policies"].as_array().into_iter().flatten();
        let statements = policies.flat_map(|policy| {
            let statements = policy["PolicyDocument"]["Statement"].as_array().into_iter().flatten();
            statements.map(|statement| Statement::read(policy["PolicyName"].as_str().unwrap_or_default(), statement))
        });
        Self { statements: statements.collect(), relied_on: BTreeSet::new(), denials: BTreeSet::new() }
    }

    /// The permissions that a call needed and the role did not give.
    pub fn denials(&self) -> &BTreeSet<String> {
        &self.denials
    }

    /// The role's permissions that no call so far has depended on, as `policy/Sid action`.
    pub fn dispensable(&self) -> Vec<String> {
        let all =
            self.statements.iter().enumerate().flat_map(|(at, it)| it.actions.iter().map(move |action| (at, action)));
        let unneeded = all.filter(|(at, action)| !self.relied_on.contains(&(*at, action.to_string())));
        unneeded.map(|(at, action)| format!("{} {action}", self.statements[at].name)).collect()
    }

    pub(crate) fn authorise(&mut self, call: &Call, account: &Account) -> Result<(), ApiError> {
        needs::of(call, account).into_iter().try_for_each(|need| self.grant(need))
    }

    pub(crate) fn grant(&mut self, need: Need) -> Result<(), ApiError> {
        let mut allowing = self.statements.iter().enumerate().filter(|(_, statement)| statement.allows(&need));
        match (allowing.next(), allowing.next()) {
            (Some((only, _)), None) => drop(self.relied_on.insert((only, need.action))),
            (Some(_), Some(_)) => {}
            (None, _) => {
                let denial = format!("{} on {}", need.action, need.resource);
                let message = format!("Holdfast's role is not authorized to perform {denial}.");
                self.denials.insert(denial);
                return Err(ApiError::new("AccessDenied", message));
            }
        }
        Ok(())
    }
}

/// The one resource that the role refers to.
struct LogGroup;

impl Environment for LogGroup {
    fn resource(&self, logical_id: &str, _attribute: Option<&str>) -> Result<Option<Value>, String> {
        Ok((logical_id == "Log").then(|| arn::local("logs", "log-group:/aws/lambda/holdfast:*").into()))
    }
}
