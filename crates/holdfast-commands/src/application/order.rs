//! The order of deployment.

/// The indices of `needs`, each after those that it lists, and otherwise in their own order. A circle is cut where it
/// closes. It does not recurse, since a chain may be any length.
pub(super) fn dependencies_first(needs: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; needs.len()]);
    let mut pending: Vec<_> = (0..needs.len()).rev().map(|index| (index, false)).collect();
    while let Some((index, is_ready)) = pending.pop() {
        if is_ready {
            order.push(index);
        } else if !std::mem::replace(&mut is_seen[index], true) {
            pending.push((index, true));
            pending.extend(needs[index].iter().rev().map(|&needed| (needed, false)));
        }
    }
    order
}
