//! Puts a question to the planner, and fetches each fact that it asks for in turn.

use holdfast_core::{Facts, Journal, Request, Situation, Unanswered};

use crate::{Aws, Error, Service, facts};

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Depth {
    /// Enough to know what to do now. A request that must wait then costs few calls.
    NextAction,
    EveryAction,
}

pub(crate) struct Inquiry<'a, K: Service> {
    aws: &'a Aws,
    request: &'a Request,
    name: &'a str,
    depth: Depth,
    pub facts: Facts,
    pub kind_facts: K::Facts,
}

impl<'a, K: Service> Inquiry<'a, K> {
    pub(crate) fn new(aws: &'a Aws, request: &'a Request, name: &'a str, depth: Depth) -> Self {
        Self { aws, request, name, depth, facts: Facts::default(), kind_facts: K::Facts::default() }
    }

    pub(crate) async fn ask<T>(
        &mut self,
        journal: &Journal,
        question: impl Fn(&Situation<'_, K>) -> Result<T, Unanswered>,
    ) -> Result<T, Error> {
        let Self { aws, request, name, .. } = *self;
        let now = aws.now();
        loop {
            let situation = Situation { request, name, journal, now, facts: &self.facts, kind_facts: &self.kind_facts };
            let result = match question(&situation) {
                Ok(result) if self.depth == Depth::NextAction => return Ok(result),
                result => result,
            };
            if !facts::answer(aws, &mut self.facts).await? && !K::answer(aws, name, &mut self.kind_facts).await? {
                return Ok(result.expect("a planner that lacks a fact leaves a question"));
            }
        }
    }
}
