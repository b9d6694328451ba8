//! The domain that a template stands for, and what is taken for granted about OpenSearch Service.

use super::{Domain, Facts, Live, Phase};
use crate::planning::forecast::{DeclaredDatabase, Foreseeable, Premises, reply};

impl Foreseeable for Domain {
    fn assumed_live(premises: &mut Premises<'_>, old: &DeclaredDatabase) -> Live {
        Live { database: premises.database(old), phase: Phase::Active, change: None }
    }

    fn suppose(premises: &mut Premises<'_>, facts: &mut Facts) -> bool {
        let targets = |_: &_| {
            let upgrade = premises.upgrade().inspect(|(from, to)| {
                premises.assume(format!("AWS offers a route from {from} to {to}, which may take several hops"));
            });
            upgrade.map(|(from, to)| (from, vec![to])).into_iter().collect()
        };
        reply(&mut facts.targets, targets)
            || reply(&mut facts.history, |_| Vec::new())
            || reply(&mut facts.rejections, |_| Vec::new())
    }
}
