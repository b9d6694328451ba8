//! An application as its author thinks of it, from which its templates are written.

use std::collections::BTreeMap;

use crate::dice::Dice;

pub(super) const TENANTS: [&str; 4] = ["north", "south", "east", "west"];
pub(super) const STAGES: [&str; 2] = ["prod", "dev"];
pub(super) const POLICIES: [Option<&str>; 4] = [None, Some("Delete"), Some("Retain"), Some("Snapshot")];

#[derive(Clone, Default)]
pub(super) struct Design {
    /// Whether it is a cloud assembly, which may have several top-level stacks.
    pub(super) is_assembly: bool,
    /// Whether `plan` is told the values of the parameters.
    pub(super) tells_values: bool,
    /// Each comes after its parent, and takes values only from those before it.
    pub(super) stacks: Vec<Stack>,
    pub(super) keys: Vec<Key>,
    pub(super) databases: Vec<Database>,
    names_made: usize,
}

#[derive(Clone)]
pub(super) struct Stack {
    pub(super) id: String,
    pub(super) file: String,
    pub(super) parent: Option<usize>,
    pub(super) condition: Option<Condition>,
    pub(super) is_removed: bool,
    /// The number of resources that no database needs.
    pub(super) topics: usize,
}

#[derive(Clone)]
pub(super) struct Key {
    pub(super) id: String,
    pub(super) alias: String,
    pub(super) stack: usize,
    pub(super) is_retained: bool,
    pub(super) is_enabled: bool,
    pub(super) is_removed: bool,
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Kind {
    NativeCluster,
    NativeInstance,
    NativeDomain,
    Cluster,
    Domain,
}

#[derive(Clone)]
pub(super) struct Database {
    pub(super) id: String,
    pub(super) kind: Kind,
    pub(super) stack: usize,
    pub(super) name: Option<String>,
    pub(super) condition: Option<Condition>,
    /// There is one copy of it for each item of this list.
    pub(super) tenants: Option<Setting>,
    /// Whether the copies are written out, and not made by a loop.
    pub(super) is_unrolled: bool,
    pub(super) policy: Option<&'static str>,
    /// A native domain's `EnableVersionUpgrade`.
    pub(super) upgrades_in_place: bool,
    pub(super) key: Option<usize>,
    pub(super) names_key_by_alias: bool,
    /// By the property's path.
    pub(super) settings: BTreeMap<&'static str, Setting>,
}

/// Holds while `stage` is `wanted`.
#[derive(Clone)]
pub(super) struct Condition {
    pub(super) stage: Setting,
    pub(super) wanted: &'static str,
}

/// A value, and the way by which it reaches the place where it is used.
#[derive(Clone)]
pub(super) struct Setting {
    /// The name of its parameter, mapping, output or export.
    pub(super) name: String,
    pub(super) text: String,
    pub(super) source: Source,
}

#[derive(Clone)]
pub(super) enum Source {
    Literal,
    /// A parameter of the top-level stack, which is passed down.
    Parameter {
        default: Option<String>,
    },
    /// A literal in the parent stack, which is passed down.
    Parent,
    Mapping,
    Substitution,
    If {
        condition: Box<Condition>,
        otherwise: String,
    },
    /// An output of this stack, which is exported or passed along.
    Stack(usize),
}

impl Kind {
    /// The properties that are edited, each with its values.
    pub(super) fn properties(self) -> &'static [(&'static str, &'static [&'static str])] {
        const RETENTION: (&str, &[&str]) = ("BackupRetentionPeriod", &["7", "14", "21"]);
        const ENCRYPTED: (&str, &[&str]) = ("StorageEncrypted", &["false", "true"]);
        const NAMES: &[&str] = &["shop", "store", "market"];
        const VOLUME: (&str, &[&str]) = ("EBSOptions.VolumeSize", &["10", "20", "30"]);
        match self {
            Self::NativeCluster => {
                &[RETENTION, ENCRYPTED, ("DatabaseName", NAMES), ("EngineVersion", &["16.4", "16.6", "16.8"])]
            }
            Self::NativeInstance => {
                &[RETENTION, ENCRYPTED, ("DBName", NAMES), ("DBInstanceClass", &["db.m7g.large", "db.r7g.large"])]
            }
            Self::NativeDomain => {
                &[VOLUME, ("EngineVersion", &["OpenSearch_2.15", "OpenSearch_2.17", "OpenSearch_2.19"])]
            }
            Self::Cluster => &[RETENTION, ENCRYPTED, ("DatabaseName", NAMES)],
            Self::Domain => &[VOLUME],
        }
    }

    pub(super) fn is_domain(self) -> bool {
        matches!(self, Self::NativeDomain | Self::Domain)
    }
}

impl Design {
    pub(super) fn new(dice: &mut Dice) -> Self {
        let mut design = Self { is_assembly: dice.percent(40), tells_values: dice.percent(70), ..Self::default() };
        for _ in 0..if design.is_assembly { dice.number(1..=3) } else { 1 } {
            design.add_tree(dice, None, 3);
        }
        for _ in 0..dice.number(0..=2) {
            let id = design.name("Key");
            let stack = dice.pick((0..design.stacks.len()).filter(|it| design.is_certain(*it))).unwrap_or_default();
            let (alias, is_retained) = (format!("alias/{}", id.to_lowercase()), dice.percent(30));
            design.keys.push(Key { id, alias, stack, is_retained, is_enabled: true, is_removed: false });
        }
        for _ in 0..dice.number(1..=4) {
            design.add_database(dice);
        }
        design
    }

    /// A name that nothing else in the application has had.
    pub(super) fn name(&mut self, prefix: &str) -> String {
        self.names_made += 1;
        format!("{prefix}{}", self.names_made)
    }

    /// The stack, and then the stacks around it.
    pub(super) fn lineage(&self, stack: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(stack), |it| self.stacks[*it].parent)
    }

    pub(super) fn root_of(&self, stack: usize) -> usize {
        self.lineage(stack).last().unwrap_or(stack)
    }

    pub(super) fn is_declared(&self, stack: usize) -> bool {
        self.lineage(stack).all(|it| !self.stacks[it].is_removed)
    }

    /// Whether no condition can switch it off, so that others can take values from it.
    fn is_certain(&self, stack: usize) -> bool {
        self.is_declared(stack) && self.lineage(stack).all(|it| self.stacks[it].condition.is_none())
    }

    pub(super) fn any_stack(&self, dice: &mut Dice) -> usize {
        dice.pick((0..self.stacks.len()).filter(|it| self.is_declared(*it))).unwrap_or_default()
    }

    fn add_tree(&mut self, dice: &mut Dice, parent: Option<usize>, levels_below: usize) {
        let id = self.name("Stack");
        let condition = (parent.is_some() && dice.percent(20)).then(|| self.condition(dice));
        self.stacks.push(Stack { file: format!("{id}.json"), id, parent, condition, is_removed: false, topics: 1 });
        let stack = self.stacks.len() - 1;
        for _ in 0..dice.number(0..=levels_below.min(2)) {
            self.add_tree(dice, Some(stack), levels_below / 2 + usize::from(parent.is_none()));
        }
    }

    pub(super) fn add_database(&mut self, dice: &mut Dice) {
        use Kind::{Cluster, Domain, NativeCluster, NativeDomain, NativeInstance};
        let kind = dice.one_of([NativeCluster, NativeCluster, NativeInstance, NativeDomain, Cluster, Domain]);
        let (id, stack) = (self.name("Db"), self.any_stack(dice));
        let key =
            dice.pick((0..self.keys.len()).filter(|it| self.keys[*it].stack <= stack && !self.keys[*it].is_removed));
        // Nothing but a reference or `DependsOn` makes one nested stack wait for another.
        let is_key_first = |key: usize| {
            let holder = self.keys[key].stack;
            holder == stack || self.root_of(holder) != self.root_of(stack)
        };
        let names_key_by_alias = key.is_some_and(is_key_first) && dice.percent(40);
        let mut settings = BTreeMap::new();
        for (path, values) in kind.properties() {
            let text = values[dice.number(0..=1)];
            settings.insert(*path, self.setting(dice, text, values, stack));
        }
        if key.is_some() {
            settings.remove("StorageEncrypted");
        }
        let tenants = dice.percent(20).then(|| {
            let text = TENANTS[..dice.number(1..=3)].join(",");
            let source = self.parameter(dice, &text, &TENANTS);
            Setting {
                name: self.name("Tenants"),
                text,
                source: if dice.percent(50) { source } else { Source::Literal },
            }
        });
        let database = Database {
            name: dice.percent(30).then(|| id.to_lowercase()),
            condition: dice.percent(25).then(|| self.condition(dice)),
            is_unrolled: false,
            policy: dice.one_of(POLICIES),
            upgrades_in_place: dice.percent(50),
            id,
            kind,
            stack,
            tenants,
            key,
            names_key_by_alias,
            settings,
        };
        self.databases.push(database);
    }

    pub(super) fn condition(&mut self, dice: &mut Dice) -> Condition {
        let text = dice.one_of(STAGES);
        let wanted = if dice.percent(75) { text } else { dice.one_of(STAGES) };
        let source = match dice.number(0..=3) {
            0 => Source::Mapping,
            1 => Source::Parent,
            _ => self.parameter(dice, text, &STAGES),
        };
        Condition { stage: Setting { name: self.name("Stage"), text: text.into(), source }, wanted }
    }

    /// `text` is one of `values`, and `stack` uses it.
    pub(super) fn setting(&mut self, dice: &mut Dice, text: &str, values: &[&str], stack: usize) -> Setting {
        let source = match dice.number(0..=9) {
            0 | 1 => self.parameter(dice, text, values),
            2 => Source::Parent,
            3 => Source::Mapping,
            4 => Source::Substitution,
            5 => Source::If { condition: Box::new(self.condition(dice)), otherwise: values[0].into() },
            6 => dice.pick((0..stack).filter(|it| self.is_certain(*it))).map_or(Source::Literal, Source::Stack),
            _ => Source::Literal,
        };
        Setting { name: self.name("Value"), text: text.into(), source }
    }

    fn parameter(&self, dice: &mut Dice, text: &str, values: &[&str]) -> Source {
        let default = match dice.number(0..=3) {
            0 => None,
            1 => dice.pick(values.iter().copied()),
            _ => Some(text),
        };
        Source::Parameter { default: default.map(Into::into) }
    }
}
