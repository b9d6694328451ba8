//! The arithmetic of `Fn::Cidr`.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// CloudFormation's own limit.
const MAX_COUNT: u128 = 256;

/// The first `count` subnets of `block` that have `host_bits` bits of addresses each.
pub(super) fn subnets(block: &str, count: &str, host_bits: &str) -> Result<Vec<String>, &'static str> {
    let parse_block =
        || block.split_once('/').and_then(|(address, prefix)| Some((address.parse().ok()?, prefix.parse().ok()?)));
    let (address, prefix): (IpAddr, u32) = parse_block().ok_or("the address block is malformed")?;
    let count =
        count.parse().ok().filter(|count| (1..=MAX_COUNT).contains(count)).ok_or("the count must be 1 to 256")?;
    let host_bits: u32 = host_bits.parse().map_err(|_| "the number of bits is malformed")?;
    let (bits, width) = match address {
        IpAddr::V4(address) => (address.to_bits().into(), Ipv4Addr::BITS),
        IpAddr::V6(address) => (address.to_bits(), Ipv6Addr::BITS),
    };
    let block_bits = width.checked_sub(prefix).ok_or("the address block is malformed")?;
    let fits = |spare: &u32| 1u128.checked_shl(*spare).is_none_or(|room| count <= room);
    block_bits.checked_sub(host_bits).filter(fits).ok_or("the subnets do not fit in the block")?;

    let base = bits.unbounded_shr(block_bits).unbounded_shl(block_bits);
    let subnet = |index: u128| {
        let bits = base | index.unbounded_shl(host_bits);
        let start = match u32::try_from(bits) {
            Ok(bits) if address.is_ipv4() => IpAddr::V4(bits.into()),
            _ => IpAddr::V6(bits.into()),
        };
        format!("{start}/{}", width - host_bits)
    };
    Ok((0..count).map(subnet).collect())
}
