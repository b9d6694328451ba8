//! An instance's storage. Its size is a floor, it grows in steps, and a small gp3 volume has a speed that cannot be named.

use super::{Context, Live};
use crate::kinds::rds::properties::SIZE;
use crate::kinds::rds::{self, DeclaredMember, Member, green};
use crate::model::{Refusal, Settings, path};
use crate::planning::action::SWITCH_OVER;
use crate::planning::{Draft, Mode};
use crate::properties::Changes;

pub(super) const TYPE: &str = "StorageType";
pub(super) const IOPS: &str = "Iops";
pub(super) const THROUGHPUT: &str = "StorageThroughput";
/// How far autoscaling may grow the volume.
pub(super) const CEILING: &str = "MaxAllocatedStorage";
/// A change to any of these is a change to the volume.
pub(super) const VOLUME: [&str; 4] = [SIZE, TYPE, IOPS, THROUGHPUT];
pub(super) const ALL: [&str; 5] = [SIZE, TYPE, IOPS, THROUGHPUT, CEILING];

/// The smallest io1 or io2 volume, in GiB.
const LEAST_PROVISIONED: i32 = 100;
/// From this size on, in GiB, RDS stripes a gp3 volume and lets its speed be chosen.
const GP3_THRESHOLD: i32 = 400;
/// Each measure of speed, with its fixed value below the threshold and its least value from there on.
const GP3_BASELINES: [(&str, i32, i32); 2] = [(IOPS, 3_000, 12_000), (THROUGHPUT, 125, 500)];

/// RDS grows a volume by a tenth or more, and wants as much room for autoscaling.
pub(super) fn next_size(size: i32) -> i32 {
    (size * 11 + 9) / 10
}

pub(super) fn is_to_grow(context: &Context<'_>, live: &Live) -> bool {
    context.spec.settings.integer::<i32>(SIZE) > live.source.settings.integer(SIZE)
}

/// Live storage above the declared size is no reason to shrink it, unless this update lowered that size.
pub(super) fn size_for_green(context: &Context<'_>, live: &rds::Live) -> Option<i32> {
    let size = context.spec.settings.integer(SIZE)?;
    // A green may have grown by itself, so a size cannot tell whether a read shows it or still shows blue.
    let is_for_this_size = live.pending.green.size == Some(size) || context.journal.has_tried(SWITCH_OVER);
    let has_ended = live.deployment.as_ref().is_some_and(|it| !it.holds_green());
    let is_over =
        green::has_switched(context) || (has_ended && is_for_this_size && !context.has_just_written(SWITCH_OVER));
    let is_lowered = green::may_build(context) && context.previous.settings.integer(SIZE) > Some(size);
    let is_asked_for = live.pending.green.size == Some(size) || is_lowered;
    (is_asked_for && !is_over && live.database.settings.integer(SIZE) > Some(size)).then_some(size)
}

/// The storage of the source or of a replica, as the earlier template declares it and as RDS shows it.
pub(super) struct Volume<'a> {
    /// Of the replica in the template, or empty.
    pub path: &'a str,
    pub previous: &'a Settings,
    pub live: &'a Settings,
}

impl Volume<'_> {
    /// Puts live values in the place of the declared ones that they meet.
    pub(super) fn settle(&self, context: &Context<'_>, wanted: &mut Settings, draft: &mut Draft) {
        let declared_size = wanted.integer(SIZE);
        self.settle_size(context, wanted, draft);
        let Some(size) = wanted.integer(SIZE).or(self.live.integer(SIZE)) else { return };

        if let Some(ceiling) = wanted.integer::<i32>(CEILING) {
            let is_off = ceiling == 0 || Some(ceiling) == declared_size || ceiling <= size;
            let grows = self.live.integer(SIZE) < Some(size);
            match self.live.integer::<i32>(CEILING).filter(|live| *live > size || (grows && *live > 0)) {
                // RDS turns autoscaling off when it is given the volume's size.
                Some(_) if is_off => wanted.insert(CEILING, size),
                None if is_off => wanted.copy_from(self.live, CEILING),
                _ => {}
            }
        }
        let is_gp3 = wanted.text(TYPE).or(self.live.text(TYPE)) == Some("gp3");
        for (key, baseline, _) in GP3_BASELINES {
            // A volume that has outgrown its declared size has a higher baseline by now.
            let is_baseline = is_gp3 && declared_size.unwrap_or(size) < GP3_THRESHOLD;
            if wanted.integer(key).is_some_and(|value: i32| value == 0 || (is_baseline && value == baseline)) {
                wanted.copy_from(self.live, key);
            }
        }
    }

    fn settle_size(&self, context: &Context<'_>, wanted: &mut Settings, draft: &mut Draft) {
        let [Some(declared), Some(live)] = [&*wanted, self.live].map(|it| it.integer::<i32>(SIZE)) else { return };
        let (property, previous) = (path::join(self.path, SIZE), self.previous.integer::<i32>(SIZE));
        let size = match context.mode {
            Mode::Rollback if declared > live && previous != Some(declared) => {
                draft.not_undone(format!("{property} stays {live}, since growing cannot be undone."));
                live
            }
            // A restore has its source's size, which the template cannot know.
            Mode::Create if declared > live => declared.max(next_size(live)),
            _ => declared.max(live),
        };
        wanted.insert(SIZE, size);
        let is_lowered = context.mode == Mode::Update && declared < live && previous > Some(declared);
        // A green gives the replicas the size of their source, so none shrinks alone.
        let [before, after] = [context.previous, context.spec].map(|source| source.settings.integer::<i32>(SIZE));
        let is_left_to_a_green = green::may_build(context) && after.is_some() && after < before;
        if is_lowered && !is_left_to_a_green {
            let predicate = format!("cannot shrink in place (live {live}, template {declared})");
            let way_forward = match self.path {
                "" => "Put it back, or set UpgradeStrategy to BlueGreen to move to a smaller volume.",
                _ => "Put it back, or give the replica a new Name to have it rebuilt.",
            };
            draft.refuse(Refusal::of(&property, predicate, way_forward).decided_by(["UpgradeStrategy"]));
        }
    }
}

/// Refuses the changes that RDS would reject, and adds what it wants beside the others.
pub(super) fn complete_change(
    declared: &DeclaredMember<'_>,
    instance: &Member,
    changes: &mut Changes,
    draft: &mut Draft,
) {
    let (parent, live) = (&declared.path, &instance.settings);
    let touched = VOLUME.into_iter().find(|key| changes.payload.has(key));
    let mut refusals = match touched {
        Some(_) => vet(parent, &with_declared_speeds(&changes.payload, declared.settings, live), live),
        None => vet(parent, &changes.payload, live),
    };
    if let Some((size, ceiling)) = changes.payload.integer::<i32>(SIZE).zip(live.integer::<i32>(CEILING))
        && (1..size).contains(&ceiling)
        && !changes.payload.has(CEILING)
    {
        let predicate = format!("is {ceiling} on {}, which is below its new size of {size} GiB", instance.id);
        let way_forward = format!("Declare {} or more, or 0 to turn autoscaling off.", next_size(size));
        refusals.push(Refusal::of(&path::join(parent, CEILING), predicate, way_forward).decided_by([SIZE]));
    }
    if let Some(key) = touched.filter(|_| instance.status.is_optimizing_storage()) {
        let predicate = format!("cannot change while RDS is optimizing the storage of {}", instance.id);
        refusals.push(Refusal::of(&path::join(parent, key), predicate, "That can take hours. Deploy again after it."));
    }
    if let Some((size, live)) = changes.payload.integer::<i32>(SIZE).zip(live.integer(SIZE))
        && size < next_size(live)
    {
        let predicate = format!("must grow by at least 10% (live {live}, template {size})");
        refusals.push(Refusal::of(
            &path::join(parent, SIZE),
            predicate,
            format!("Declare {} or more.", next_size(live)),
        ));
    }
    if !refusals.is_empty() {
        // A rollback goes on with its other changes.
        changes.split_off_all(&ALL);
        return refusals.into_iter().for_each(|refusal| draft.refuse(refusal));
    }
    if touched.is_some() {
        add_size_and_iops(&mut changes.payload, live);
    }
}

/// A declared speed that the live volume has is no change, yet the volume that `sent` makes may not offer it.
fn with_declared_speeds(sent: &Settings, declared: &Settings, live: &Settings) -> Settings {
    let mut declared = declared.clone().with(TYPE, sent.text(TYPE).or(live.text(TYPE)));
    drop_defaults(&mut declared, sent.integer(SIZE).or(live.integer(SIZE)));
    let mut whole = sent.clone();
    for key in [IOPS, THROUGHPUT].into_iter().filter(|key| !sent.has(key)) {
        whole.copy_from(&declared, key);
    }
    whole
}

/// What is wrong with the volume that `sent` makes of `live`, which is empty for a new one.
pub(super) fn vet(parent: &str, sent: &Settings, live: &Settings) -> Vec<Refusal> {
    let mut refusals = Vec::new();
    let mut refuse = |key, predicate: String, way_forward: &str| {
        refusals.push(Refusal::of(&path::join(parent, key), predicate, way_forward).decided_by([SIZE, TYPE]));
    };
    let Some(size) = sent.integer::<i32>(SIZE).or(live.integer(SIZE)) else { return refusals };
    let kind = sent.text(TYPE).or(live.text(TYPE));
    if sent.integer(CEILING).is_some_and(|ceiling: i32| ceiling > size && ceiling < next_size(size)) {
        let way_forward = format!("Declare {} or more, or 0 to turn autoscaling off.", next_size(size));
        refuse(CEILING, format!("must be at least 10% above the volume's {size} GiB"), &way_forward);
    }
    for (key, baseline, least) in GP3_BASELINES.into_iter().filter(|_| kind == Some("gp3")) {
        match sent.integer::<i32>(key) {
            Some(_) if size < GP3_THRESHOLD => {
                let way_forward = format!("Remove it, or raise {SIZE} to {GP3_THRESHOLD}.");
                refuse(key, format!("is always {baseline} on a gp3 volume under {GP3_THRESHOLD} GiB"), &way_forward);
            }
            Some(value) if value < least => {
                refuse(
                    key,
                    format!("must be at least {least} on a gp3 volume of {size} GiB"),
                    "Raise it, or remove it.",
                );
            }
            _ => {}
        }
    }
    if let Some(kind @ ("io1" | "io2")) = kind.filter(|_| size < LEAST_PROVISIONED) {
        let way_forward = format!("Declare {LEAST_PROVISIONED} or more, or use gp3.");
        refuse(SIZE, format!("is {size} GiB, which is too small for {kind} storage"), &way_forward);
    }
    let has_iops = |settings: &Settings| settings.get(IOPS).is_some_and(|iops| iops.is_on());
    if let Some(kind @ ("io1" | "io2")) = sent.text(TYPE).filter(|_| !has_iops(sent) && !has_iops(live)) {
        refuse(IOPS, format!("is required for {kind} storage"), "");
    }
    refusals
}

/// A volume whose speed is provisioned changes only with both its size and its IOPS in the call.
pub(super) fn add_size_and_iops(sent: &mut Settings, live: &Settings) {
    let Some(size) = sent.integer::<i32>(SIZE).or(live.integer(SIZE)) else { return };
    let [(_, _, least_gp3_iops), _] = GP3_BASELINES;
    let iops = match sent.text(TYPE).or(live.text(TYPE)) {
        Some("io1" | "io2") => live.integer(IOPS),
        Some("gp3") if size >= GP3_THRESHOLD => live.integer(IOPS).max(Some(least_gp3_iops)),
        _ => return,
    };
    sent.insert(SIZE, size);
    if let Some(iops) = iops.filter(|_| !sent.has(IOPS)) {
        sent.insert(IOPS, iops);
    }
}

/// Takes out of a new volume's settings what only says "the default". `size` is the one that it will have.
pub(super) fn drop_defaults(settings: &mut Settings, size: Option<i32>) {
    let declared_size = settings.integer::<i32>(SIZE).or(size);
    if settings.integer(CEILING).is_some_and(|ceiling: i32| ceiling == 0 || Some(ceiling) <= size) {
        settings.remove(CEILING);
    }
    let is_small_gp3 = settings.text(TYPE) == Some("gp3") && declared_size.is_none_or(|size| size < GP3_THRESHOLD);
    for (key, baseline, _) in GP3_BASELINES {
        if settings.integer(key).is_some_and(|value: i32| value == 0 || (is_small_gp3 && value == baseline)) {
            settings.remove(key);
        }
    }
}
