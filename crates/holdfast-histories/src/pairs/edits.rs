//! What an author does to an application. No edit knows whether it is harmless: only the deployment tells.

use super::design::{Condition, Database, Design, POLICIES, STAGES, Setting, Source, TENANTS};
use crate::dice::Dice;

struct Edit {
    name: &'static str,
    weight: usize,
    /// `None` if the application has nothing to which it applies.
    apply: fn(&mut Design, &mut Dice) -> Option<()>,
}

const fn edit(name: &'static str, weight: usize, apply: fn(&mut Design, &mut Dice) -> Option<()>) -> Edit {
    Edit { name, weight, apply }
}

const EDITS: &[Edit] = &[
    edit("add a database", 3, |design, dice| {
        design.add_database(dice);
        Some(())
    }),
    edit("add a topic", 2, |design, dice| {
        let stack = design.any_stack(dice);
        design.stacks[stack].topics += 1;
        Some(())
    }),
    edit("change a property", 12, change_property),
    edit("take a value from elsewhere", 5, change_source),
    edit("put a parameter's default in its place", 2, inline_default),
    edit("change a policy", 2, |design, dice| {
        database(design, dice)?.policy = dice.one_of(POLICIES);
        Some(())
    }),
    edit("remove a database", 2, |design, dice| {
        let index = dice.pick(0..design.databases.len())?;
        design.databases.remove(index);
        Some(())
    }),
    edit("rename a database", 1, |design, dice| {
        database(design, dice)?.id += "New";
        Some(())
    }),
    edit("move a database to another stack", 2, |design, dice| {
        let stack = design.any_stack(dice);
        dice.pick(design.databases.iter_mut().filter(|it| it.stack < stack))?.stack = stack;
        Some(())
    }),
    edit("add or drop a database's condition", 2, |design, dice| {
        let new = design.condition(dice);
        let condition = &mut database(design, dice)?.condition;
        *condition = condition.is_none().then_some(new);
        Some(())
    }),
    edit("change what a condition wants", 3, |design, dice| {
        let condition = dice.pick(conditions(design))?;
        condition.wanted = next(&STAGES, condition.wanted);
        Some(())
    }),
    edit("change the value that a condition tests", 3, |design, dice| {
        let tells_values = design.tells_values;
        let stage = &mut dice.pick(conditions(design))?.stage;
        set(stage, next(&STAGES, &stage.text).into(), tells_values)
    }),
    edit("change the items of a loop", 5, change_tenants),
    edit("write a loop out", 2, |design, dice| {
        dice.pick(design.databases.iter_mut().filter(|it| it.tenants.is_some()))?.is_unrolled = true;
        Some(())
    }),
    edit("remove a nested stack", 2, |design, dice| {
        dice.pick(design.stacks.iter_mut().filter(|it| it.parent.is_some()))?.is_removed = true;
        Some(())
    }),
    edit("rename a nested stack", 1, |design, dice| {
        dice.pick(design.stacks.iter_mut().filter(|it| it.parent.is_some()))?.id += "New";
        Some(())
    }),
    edit("rename a nested stack's file", 1, |design, dice| {
        dice.pick(design.stacks.iter_mut().filter(|it| it.parent.is_some()))?.file.insert_str(0, "new-");
        Some(())
    }),
    edit("remove a key", 1, |design, dice| {
        dice.pick(&mut design.keys)?.is_removed = true;
        Some(())
    }),
    edit("rename a key", 1, |design, dice| {
        dice.pick(&mut design.keys)?.id += "New";
        Some(())
    }),
    edit("disable a key", 1, |design, dice| {
        dice.pick(&mut design.keys)?.is_enabled = false;
        Some(())
    }),
];

/// Makes one to three edits, and gives their names.
pub(super) fn apply(design: &mut Design, dice: &mut Dice) -> Vec<&'static str> {
    let count = dice.one_of([1, 1, 1, 2, 2, 3]);
    let tries = std::iter::repeat_with(|| {
        let edit = dice.weighted(EDITS, |edit| edit.weight)?;
        (edit.apply)(design, dice).map(|()| edit.name)
    });
    tries.flatten().take(count).collect()
}

fn database<'a>(design: &'a mut Design, dice: &mut Dice) -> Option<&'a mut Database> {
    dice.pick(&mut design.databases)
}

fn conditions(design: &mut Design) -> impl Iterator<Item = &mut Condition> {
    let of_databases = design.databases.iter_mut().flat_map(|database| {
        let in_values = database.settings.values_mut().filter_map(|setting| match &mut setting.source {
            Source::If { condition, .. } => Some(&mut **condition),
            _ => None,
        });
        in_values.chain(&mut database.condition)
    });
    of_databases.chain(design.stacks.iter_mut().flat_map(|stack| &mut stack.condition))
}

fn next(values: &[&'static str], current: &str) -> &'static str {
    values[values.iter().position(|it| *it == current).map_or(0, |at| (at + 1) % values.len())]
}

/// A parameter's value changes only where `plan` could know of it: in the default, or in the values that it is told.
fn set(setting: &mut Setting, text: String, tells_values: bool) -> Option<()> {
    match &mut setting.source {
        Source::Parameter { default: Some(default) } if *default == setting.text => default.clone_from(&text),
        Source::Parameter { .. } if !tells_values => return None,
        _ => {}
    }
    setting.text = text;
    Some(())
}

fn change_property(design: &mut Design, dice: &mut Dice) -> Option<()> {
    let tells_values = design.tells_values;
    let database = database(design, dice)?;
    let (path, values) = dice.pick(database.kind.properties())?;
    let setting = database.settings.get_mut(path)?;
    set(setting, next(values, &setting.text).into(), tells_values)
}

fn change_source(design: &mut Design, dice: &mut Dice) -> Option<()> {
    let index = dice.pick(0..design.databases.len())?;
    let Database { kind, stack, settings, .. } = design.databases[index].clone();
    let (path, values) = dice.pick(kind.properties())?;
    let setting = design.setting(dice, &settings.get(path)?.text, values, stack);
    design.databases[index].settings.insert(path, setting);
    Some(())
}

fn inline_default(design: &mut Design, dice: &mut Dice) -> Option<()> {
    let settings = design.databases.iter_mut().flat_map(|it| it.settings.values_mut().chain(&mut it.tenants));
    let (default, setting) = dice.pick(settings.filter_map(|setting| match &setting.source {
        Source::Parameter { default } => Some((default.clone()?, setting)),
        _ => None,
    }))?;
    (setting.text, setting.source) = (default, Source::Literal);
    Some(())
}

fn change_tenants(design: &mut Design, dice: &mut Dice) -> Option<()> {
    let setting = dice.pick(design.databases.iter_mut().flat_map(|it| &mut it.tenants))?;
    let mut tenants = Vec::from_iter(setting.text.split(','));
    match dice.number(0..=2) {
        0 if tenants.len() > 1 => drop(tenants.remove(dice.number(0..=tenants.len() - 1))),
        1 if tenants.len() > 1 => tenants.reverse(),
        _ => tenants.insert(0, TENANTS.into_iter().find(|it| !tenants.contains(it))?),
    }
    let text = tenants.join(",");
    set(setting, text, design.tells_values)
}
