//! `Fn::Cidr`.

use ipnet::IpNet;

/// CloudFormation's own limit.
const MAX_COUNT: usize = 256;

/// The first `count` subnets of `block` that have `host_bits` bits of addresses each.
pub(super) fn subnets(block: &str, count: &str, host_bits: &str) -> Result<Vec<String>, &'static str> {
    let parse = |(address, prefix): (&str, &str)| IpNet::new(address.parse().ok()?, prefix.parse().ok()?).ok();
    let block = block.split_once('/').and_then(parse).ok_or("the address block is malformed")?;
    let count =
        count.parse().ok().filter(|count| (1..=MAX_COUNT).contains(count)).ok_or("the count must be 1 to 256")?;
    let host_bits: u32 = host_bits.parse().map_err(|_| "the number of bits is malformed")?;

    let prefix = u8::try_from(host_bits).ok().and_then(|bits| block.max_prefix_len().checked_sub(bits));
    let all = prefix.and_then(|prefix| block.subnets(prefix).ok()).into_iter().flatten();
    let subnets: Vec<_> = all.take(count).map(|subnet| subnet.to_string()).collect();
    if subnets.len() == count { Ok(subnets) } else { Err("the subnets do not fit in the block") }
}
