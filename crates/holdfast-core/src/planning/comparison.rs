//! Compares declared properties with live ones: what can change in place, what is refused, what is left alone.

use std::collections::BTreeSet;

use super::{Draft, Mode};
use crate::model::path::join;
use crate::model::{Facts, Refusal, Settings, Unanswered, Value, key};
use crate::properties::{Change, Changes, Difference, Property, Shape};

static NOTHING: Settings = Settings::new();

pub(crate) struct Comparison<'a> {
    pub properties: &'a [Property],
    pub wanted: &'a Settings,
    pub previous: &'a Settings,
    pub live: &'a Settings,
    pub mode: Mode,
    pub facts: &'a Facts,
    /// Where these properties stand in the resource; empty at the top.
    pub prefix: String,
    pub arn: &'a str,
    /// The values that AWS does not show need no sending, whatever the declarations say.
    pub hidden_values_are_settled: bool,
    /// The database began as a copy, so its fixed values came from its source and not from the template.
    pub is_copy: bool,
}

/// One object of the three, with the objects around it.
#[derive(Clone, Copy)]
struct Scope<'a> {
    properties: &'a [Property],
    wanted: &'a Settings,
    previous: &'a Settings,
    live: &'a Settings,
    path: &'a str,
    parent: Option<&'a Scope<'a>>,
}

/// One property in its scope.
struct Field<'a> {
    property: &'a Property,
    path: String,
    wanted: Option<&'a Value>,
    previous: Option<&'a Value>,
    live: Option<&'a Value>,
    switch: Switch,
}

#[derive(Clone, Copy, Eq, PartialEq)]
enum Switch {
    /// The property has none.
    Absent,
    Off,
    TurningOn,
    On,
}

/// What one property contributes to the payload.
enum Finding {
    Differs(Value),
    /// The live value is this declared one, which can safely be sent beside a change.
    Agrees(Value),
    Silent,
}

impl Comparison<'_> {
    /// Refusals, notes and every difference go to the draft. What can be sent is returned.
    pub(crate) fn run(&self, draft: &mut Draft) -> Result<Changes, Unanswered> {
        let Self { properties, wanted, previous, live, .. } = *self;
        let top = Scope { properties, wanted, previous, live, path: &self.prefix, parent: None };
        let mut walk = Walk { comparison: self, draft, differences: Vec::new() };
        let payload = walk.object(&top)?;
        let differences = walk.differences;
        draft.differences.extend(differences.iter().cloned());
        let payload = if self.mode == Mode::Claim { Settings::new() } else { payload.resolved(self.facts, draft)? };
        Ok(Changes { payload, differences, spares_queue: false })
    }
}

struct Walk<'a> {
    comparison: &'a Comparison<'a>,
    draft: &'a mut Draft,
    differences: Vec<Difference>,
}

impl Walk<'_> {
    /// The payload for one object, empty if nothing in it differs.
    fn object(&mut self, scope: &Scope<'_>) -> Result<Settings, Unanswered> {
        let (mut payload, mut agreeing) = (Settings::new(), Vec::new());
        let declared: Vec<_> = scope.declared().collect();
        for &property in &declared {
            match self.field(&scope.field(property, property.key, property.name), scope)? {
                Finding::Differs(value) => payload.insert(property.key, value),
                Finding::Agrees(value) => agreeing.push((property, value)),
                Finding::Silent => {}
            }
        }
        let changed: Vec<_> = declared.into_iter().filter(|property| payload.has(property.key)).collect();
        for (property, value) in agreeing {
            // AWS validates a nested object as a whole, and a switch together with what it governs.
            let belongs_with = |other: &&Property| {
                scope.parent.is_some()
                    || property.change == Change::CallOption
                    || other.switch == Some(property.key)
                    || other.companions.contains(&property.key)
                    || property.switch == Some(other.key)
            };
            if changed.iter().any(belongs_with) {
                payload.insert(property.key, value);
            }
        }
        for property in scope.properties.iter().filter(|property| property.is_repeated_with_switch) {
            let is_due = property.switch.is_some_and(|switch| payload.is_on(switch)) && !payload.has(property.key);
            payload = payload.with(property.key, scope.live.entry(property.key).filter(|_| is_due).cloned());
        }
        Ok(payload)
    }

    fn field(&mut self, field: &Field<'_>, scope: &Scope<'_>) -> Result<Finding, Unanswered> {
        let is_known = [field.wanted, field.live].iter().all(|value| !matches!(value, Some(Value::Unknown(_))));
        match (&field.property.change, &field.property.shape) {
            (Change::Planned | Change::Instruction | Change::Refused(_), _) => Ok(Finding::Silent),
            _ if field.switch == Switch::Off => Ok(self.idle(field)),
            (Change::CallOption, _) => Ok(field.wanted.cloned().map_or(Finding::Silent, Finding::Agrees)),
            (Change::Origin, _) => Ok(self.origin(field)),
            (Change::WriteOnly, _) => Ok(self.hidden(field)),
            (Change::FixedPresence, _) if self.presence_differs(field) => Ok(Finding::Silent),
            (_, Shape::Object(properties)) if is_known => {
                let payload = self.object(&scope.inner(field, properties))?;
                Ok(if payload.is_empty() { Finding::Silent } else { Finding::Differs(payload.into()) })
            }
            (_, Shape::Map { entry, .. }) if is_known => self.map(field, entry, scope),
            _ => self.value(field),
        }
    }

    fn map(&mut self, field: &Field<'_>, shape: &Shape, scope: &Scope<'_>) -> Result<Finding, Unanswered> {
        let entries = scope.inner(field, &[]);
        let property = Property::new("", shape.clone());
        let keys: BTreeSet<_> = entries.wanted.iter().chain(entries.previous.iter()).map(|(key, _)| key).collect();
        let mut payload = Settings::new();
        for key in keys {
            let mut entry = entries.field(&property, key, key);
            entry.wanted = entry.wanted.or(field.property.when_dropped.as_ref());
            if let Finding::Differs(value) = self.field(&entry, &entries)? {
                payload.insert(key, value);
            }
        }
        Ok(if payload.is_empty() { Finding::Silent } else { Finding::Differs(payload.into()) })
    }

    fn value(&mut self, field: &Field<'_>) -> Result<Finding, Unanswered> {
        let (property, mode) = (field.property, self.comparison.mode);
        let Some(wanted) = field.wanted.or(field.previous.and(property.when_dropped.as_ref())) else {
            self.dropped(field);
            return Ok(Finding::Silent);
        };
        let is_hidden = (field.live.is_none() && property.is_sometimes_hidden)
            || (property.has_default_when_empty && *wanted == Value::List(Vec::new()));
        // A fixed value cannot be sent, so an edit to a hidden one is refused below.
        if is_hidden && !(property.change == Change::CreateOnly && field.was_edited()) {
            return Ok(self.hidden(field));
        }
        if self.is_met(field, wanted)? {
            let is_resendable = matches!(property.change, Change::InPlace | Change::OneWay(_));
            return Ok(if is_resendable { Finding::Agrees(wanted.clone()) } else { Finding::Silent });
        }
        if mode == Mode::Rollback && !field.was_edited() {
            return Ok(Finding::Silent);
        }
        let is_fixed = match &property.change {
            Change::OneWay(end) => property.is_met(end, field.live, ""),
            Change::SetOnce if field.live.is_none() && field.switch == Switch::On => return Ok(Finding::Silent),
            Change::SetOnce => field.live.is_some(),
            change => *change == Change::CreateOnly,
        };
        if is_fixed && mode != Mode::Claim {
            self.fixed(field, wanted);
            return Ok(Finding::Silent);
        }
        Ok(self.differs(field, wanted))
    }

    fn is_met(&self, field: &Field<'_>, wanted: &Value) -> Result<bool, Unanswered> {
        let Comparison { facts, mode, arn, .. } = self.comparison;
        if field.property.is_met(wanted, field.live, arn) {
            return Ok(true);
        }
        // Only a template that is being planned has unknowns, and one that was not edited is as it was deployed.
        if wanted.holds_unknown() && !field.was_edited() {
            return Ok(true);
        }
        let Some(Value::Text(live)) = field.live else { return Ok(false) };
        // An alias or a secret may point elsewhere by now. That is no reason to block unrelated edits.
        let is_settled = !field.was_edited() && *mode != Mode::Claim;
        Ok(match (&field.property.shape, wanted) {
            (Shape::Key, Value::Text(key)) if key::is_alias(key) => {
                is_settled || facts.keys.ask(key)?.as_ref() == Some(live)
            }
            (_, Value::Secret(name)) => {
                is_settled || facts.secrets.ask(name)?.as_ref().is_ok_and(|it| it.expose() == live)
            }
            _ => false,
        })
    }

    fn differs(&mut self, field: &Field<'_>, wanted: &Value) -> Finding {
        self.differences.push(field.difference(wanted));
        Finding::Differs(wanted.clone())
    }

    /// A value whose switch is off.
    fn idle(&mut self, field: &Field<'_>) -> Finding {
        let is_asked_for =
            field.wanted.is_some() && field.wanted != field.property.default.as_ref() && field.was_edited();
        if let Some(switch) = field.property.switch.filter(|_| is_asked_for && self.comparison.mode == Mode::Update) {
            self.draft.note(format!("{} has no effect while {switch} is off.", field.path));
        }
        Finding::Silent
    }

    /// A value that AWS does not show.
    fn hidden(&mut self, field: &Field<'_>) -> Finding {
        let is_due = field.was_edited() && !self.comparison.hidden_values_are_settled;
        match field.wanted {
            Some(wanted) if self.comparison.mode != Mode::Claim && (is_due || field.switch == Switch::TurningOn) => {
                self.differences.push(Difference { live: None, ..field.difference(wanted) });
                Finding::Differs(wanted.clone())
            }
            _ => Finding::Silent,
        }
    }

    fn origin(&mut self, field: &Field<'_>) -> Finding {
        if let Some(wanted) = field.wanted.filter(|wanted| wanted.is_on())
            && field.was_edited()
            && self.comparison.mode == Mode::Update
        {
            let was = field.previous.map_or("not set".into(), Value::to_string);
            self.draft.differences.push(Difference::new(&field.path, field.previous.cloned(), wanted.clone()));
            self.draft.refuse(Refusal::of(
                &field.path,
                format!("takes effect only when a database is created (it was {was}, and is now {wanted})"),
                "Put it back or drop it. To restore, add a second resource.",
            ));
        }
        Finding::Silent
    }

    /// Reports an object that is being added or dropped where it must not be, and says whether there is one.
    fn presence_differs(&mut self, field: &Field<'_>) -> bool {
        let declares = |value: Option<&Value>| value.is_some_and(|value| *value != Value::Object(Settings::new()));
        match (field.wanted.filter(|_| declares(field.wanted)), field.live) {
            (Some(wanted), None) if self.comparison.mode == Mode::Claim => drop(self.differs(field, wanted)),
            (Some(wanted), None) => self.fixed(field, wanted),
            (None, Some(live)) if declares(field.previous) && self.comparison.mode == Mode::Update => {
                self.draft.refuse(Refusal::of(
                    &field.path,
                    format!("cannot be dropped (live {live})"),
                    field.way_forward(),
                ));
            }
            _ => return false,
        }
        true
    }

    /// A difference that no call can remove.
    fn fixed(&mut self, field: &Field<'_>, wanted: &Value) {
        let difference = field.difference(wanted);
        let may_be_ahead = matches!(field.property.change, Change::OneWay(_)) || self.comparison.is_copy;
        if (may_be_ahead && !field.was_edited()) || self.comparison.mode != Mode::Update {
            let stays = format!("{difference} cannot change, and stays as it is.");
            match self.comparison.mode {
                Mode::Rollback if field.was_edited() => self.draft.not_undone(stays),
                _ => self.draft.note(stays),
            }
        } else {
            let predicate = format!("cannot change in place ({})", difference.values());
            self.draft.refuse(Refusal::of(&field.path, predicate, field.way_forward()));
            self.draft.differences.push(difference);
        }
    }

    /// A property that the wanted spec does not declare.
    fn dropped(&mut self, field: &Field<'_>) {
        let (Some(previous), Some(live)) = (field.previous, field.live) else { return };
        let is_own_key =
            matches!(field.property.shape, Shape::Key) && !previous.as_text().is_some_and(key::is_managed_by_aws);
        let took_effect = field.property.is_met(previous, field.live, self.comparison.arn)
            && field.property.default.as_ref() != Some(live);
        match self.comparison.mode {
            Mode::Update if is_own_key => self.draft.refuse(Refusal::of(
                &field.path,
                format!("cannot be dropped while the key is in use (live {live}), since the key may be leaving too"),
                "Put it back.",
            )),
            Mode::Rollback if took_effect => {
                self.draft.not_undone(format!(
                    "{} stays {live}, since the earlier template does not declare it.",
                    field.path
                ));
            }
            _ => {}
        }
    }
}

impl<'a> Scope<'a> {
    /// What neither template declares is not managed.
    fn declared(&self) -> impl Iterator<Item = &'a Property> {
        let is_declared = |key| self.wanted.entry(key).or(self.previous.entry(key)).is_some();
        self.properties.iter().filter(move |property| is_declared(property.key))
    }

    fn field(&self, property: &'a Property, key: &str, name: &str) -> Field<'a> {
        Field {
            property,
            path: join(self.path, name),
            wanted: self.wanted.entry(key),
            previous: self.previous.entry(key),
            live: self.live.entry(key),
            switch: property.switch.map_or(Switch::Absent, |key| self.switch(key)),
        }
    }

    fn inner(&'a self, field: &'a Field<'a>, properties: &'a [Property]) -> Self {
        let object = |value: Option<&'a Value>| value.and_then(Value::as_object).unwrap_or(&NOTHING);
        let [wanted, previous, live] = [field.wanted, field.previous, field.live].map(object);
        Self { properties, wanted, previous, live, path: &field.path, parent: Some(self) }
    }

    fn switch(&self, key: &str) -> Switch {
        if !self.properties.iter().any(|property| property.key == key) {
            return self.parent.map_or(Switch::Absent, |parent| parent.switch(key));
        }
        let is_on = self.live.entry(key).is_some_and(Value::is_on);
        match (is_on, self.wanted.entry(key).map_or(is_on, Value::is_on)) {
            (_, false) => Switch::Off,
            (false, true) => Switch::TurningOn,
            (true, true) => Switch::On,
        }
    }
}

impl Field<'_> {
    fn was_edited(&self) -> bool {
        !self.property.is_declared_alike(self.wanted, self.previous)
    }

    fn difference(&self, wanted: &Value) -> Difference {
        // A live user name may be the value of a secret, if either declaration names one.
        let secret =
            [Some(wanted), self.previous].into_iter().flatten().find(|value| matches!(value, Value::Secret(_)));
        let live = self.live.map(|live| secret.unwrap_or(live)).or(self.property.default.as_ref());
        Difference {
            interrupts: self.property.interrupts,
            ..Difference::new(&self.path, live.cloned(), wanted.clone())
        }
    }

    fn way_forward(&self) -> String {
        format!("Put it back. {}", self.property.remark).trim_end().into()
    }
}

impl Settings {
    /// A copy whose secrets are resolved. One that cannot be is refused.
    pub(crate) fn resolved(&self, facts: &Facts, draft: &mut Draft) -> Result<Self, Unanswered> {
        let mut resolved = self.clone();
        for (key, value) in self.iter() {
            match value {
                Value::Object(inner) => resolved.insert(key, inner.resolved(facts, draft)?),
                Value::Secret(secret) => match facts.secrets.ask(secret)? {
                    Ok(secret) => resolved.insert(key, Value::Secret(secret.clone())),
                    Err(reason) => {
                        resolved.remove(key);
                        let way_forward = "Check the reference, and that Holdfast's role may read it.";
                        draft.refuse(
                            Refusal::of(key, format!("cannot be resolved: {reason}"), way_forward).may_be_stale(),
                        );
                    }
                },
                _ => {}
            }
        }
        Ok(resolved)
    }
}
