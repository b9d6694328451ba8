//! What holds for any input. The seed is fixed, so a failure repeats.

use holdfast_core::cluster::{Cluster, live_version};
use holdfast_core::domain::Domain;
use holdfast_core::ownership::Owner;
use holdfast_core::property::conceal;
use holdfast_core::{Kind, ResourceType, Secret, name};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value as Json, json};

use crate::scene::{cluster, stack};

fn numbers() -> impl Strategy<Value = Vec<u32>> {
    (10..20u32, prop::collection::vec(0..30u32, 0..3)).prop_map(|(major, rest)| [vec![major], rest].concat())
}

fn dotted(numbers: &[u32]) -> String {
    numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(".")
}

/// JSON of any shape, whose keys are mostly real property names.
fn properties() -> impl Strategy<Value = Json> {
    let declared =
        ResourceType::all().iter().flat_map(|each| &each.properties).chain(holdfast_core::cluster::member_properties());
    let key =
        prop_oneof![9 => select(declared.map(|property| property.name.to_owned()).collect::<Vec<_>>()), 1 => ".{0,8}"];
    let text = prop_oneof![".{0,12}", "[0-9.]{1,12}", "\\{\\{resolve:(secretsmanager|ssm-secure):[a-z:]{0,9}(\\}\\})?"];
    let leaf =
        prop_oneof![any::<bool>().prop_map(Json::from), any::<i64>().prop_map(Json::from), text.prop_map(Json::from)];
    leaf.prop_recursive(3, 40, 6, move |inner| {
        prop_oneof![
            1 => prop::collection::vec(inner.clone(), 0..3).prop_map(Json::from),
            3 => prop::collection::btree_map(key.clone(), inner, 0..6).prop_map(|entries| json!(entries)),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn versions_order_as_their_numbers_do(a in numbers(), b in numbers()) {
        let (first, second) = (live_version(&dotted(&a)), live_version(&dotted(&b)));
        prop_assert_eq!(first.cmp(&second), a.cmp(&b));
        prop_assert_eq!(first.against(&second).is_eq(), a.starts_with(&b));
    }

    #[test]
    fn a_derived_name_is_valid_and_tells_resources_apart(name in "[^/]{0,140}", a in ".{0,80}", b in ".{0,80}") {
        let owner = |logical_id: &str| Owner { stack: stack(&name), logical_id: logical_id.into() };
        for rule in [Cluster::NAMES, Domain::NAMES] {
            let derived = name::derive(&owner(&a), rule);
            prop_assert_eq!(rule.check(&derived), Ok(()));
            prop_assert_eq!(derived == name::derive(&owner(&b), rule), a == b);
        }
    }

    #[test]
    fn the_order_of_a_set_is_no_change(groups in prop::collection::vec("sg-[a-d]", 0..5).prop_flat_map(|it| (Just(it.clone()), Just(it).prop_shuffle()))) {
        let declaring = |groups| json!({"VpcSecurityGroupIds": groups});
        prop_assert!(cluster(declaring(groups.0)).update(declaring(groups.1)).actions().is_empty());
    }

    #[test]
    fn a_change_is_planned_exactly_when_a_value_differs(live in 1..5, declared in 1..5) {
        let retaining = |days: i32| json!({"BackupRetentionPeriod": days.to_string()});
        prop_assert_eq!(cluster(retaining(live)).update(retaining(declared)).actions().is_empty(), live == declared);
    }

    #[test]
    fn any_properties_are_read_alike_before_and_after_concealing(original in properties()) {
        for resource_type in ResourceType::all() {
            let mut open = original.clone();
            conceal(&resource_type.properties, &mut open).restore(&mut open);
            let [before, after] = [&original, &open].map(|json| resource_type.parse(json));
            prop_assert_eq!((before.settings, before.problems), (after.settings, after.problems));
        }
    }

    #[test]
    fn any_text_splits_into_fragments_or_is_an_error(text in "(\\{\\{resolve:|secretsmanager:|ssm-secure:|arn:|\\}\\}|:|.){0,12}") {
        let fragments = Secret::new(text).fragments();
        prop_assert!(fragments.is_err() || fragments.is_ok_and(|fragments| fragments.len() % 2 == 1));
    }
}
