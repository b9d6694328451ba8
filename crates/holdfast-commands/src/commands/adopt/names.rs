//! The names that a move needs: the logical ids of twins, and the physical names of databases and members.

use std::collections::HashSet;

use holdfast_core::stack::Listed;
use holdfast_template::{Draft, Resource};

use super::{Error, NameParameter, Source, is_blank};

pub(super) struct Names<'a> {
    source: &'a Source<'a>,
    stack: Option<&'a [Listed]>,
    /// The logical ids and parameter names in use. CloudFormation does not let a parameter and a resource share a name.
    taken: HashSet<String>,
    parameters: Vec<NameParameter>,
}

impl<'a> Names<'a> {
    pub(super) fn new(source: &'a Source<'a>, stack: Option<&'a [Listed]>) -> Self {
        let resources = source.template.resources().map(Resource::logical_id);
        let taken = source.template.parameters().map(|parameter| parameter.name()).chain(resources);
        Self { source, stack, taken: taken.map(str::to_owned).collect(), parameters: Vec::new() }
    }

    /// Claims the name `wanted`, with a number after it if it is already in use.
    pub(super) fn reserve(&mut self, wanted: &str) -> String {
        let (mut name, mut number) = (wanted.to_owned(), 1);
        while !self.taken.insert(name.clone()) {
            number += 1;
            name = format!("{wanted}{number}");
        }
        name
    }

    /// Whether the template gives `resource` its name, so that CloudFormation did not choose one.
    pub(super) fn is_declared(&self, resource: Resource<'_>, property: &str) -> bool {
        !self.source.value(resource, property).alternatives().into_iter().any(is_blank)
    }

    /// Whether the stack is known to be without this resource, because of its condition.
    pub(super) fn is_switched_off(&self, resource: Resource<'_>) -> bool {
        self.stack.is_some() && resource.condition().is_some() && self.physical_id(resource).is_none()
    }

    /// The name that CloudFormation chose for a resource.
    /// It is read from the stack, or else the templates get a new parameter for it.
    pub(super) fn look_up(&mut self, resource: Resource<'_>) -> Result<Draft, Error> {
        if let Some(physical_id) = self.physical_id(resource) {
            return Ok(Draft::text(physical_id));
        }
        let logical_id = resource.logical_id().to_owned();
        if self.stack.is_some() && !self.is_switched_off(resource) {
            return Err(Error::NotInStack { logical_id, type_name: resource.type_name().to_owned() });
        }
        let name = self.reserve(&format!("{logical_id}PhysicalId"));
        let reference = Draft::call("Ref", Draft::text(&name));
        self.parameters.push(NameParameter { name, stack: None, logical_id });
        Ok(reference)
    }

    pub(super) fn take_parameters(&mut self) -> Vec<NameParameter> {
        std::mem::take(&mut self.parameters)
    }

    fn physical_id(&self, resource: Resource<'_>) -> Option<&'a str> {
        let is_it =
            |listed: &&Listed| listed.logical_id == resource.logical_id() && listed.type_name == resource.type_name();
        self.stack?.iter().find(is_it).map(|listed| listed.physical_id.as_str()).filter(|id| !id.is_empty())
    }
}
