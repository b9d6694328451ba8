//! The smallest ELF files that name a loader and need versions of glibc.

pub(super) struct Elf {
    pub(super) machine: u16,
    pub(super) loader: &'static str,
    /// Each with its flags, where 2 means weak.
    pub(super) needs: &'static [(&'static str, u16)],
}

pub(super) const FIT: Elf =
    Elf { machine: 62, loader: "/lib64/ld-linux-x86-64.so.2", needs: &[("GLIBC_2.4", 0), ("GLIBC_2.34", 0)] };

/// Little-endian fields, each given as its value and its width in bytes.
fn pack(fields: &[(usize, usize)]) -> Vec<u8> {
    fields.iter().flat_map(|&(value, width)| (value as u64).to_le_bytes().into_iter().take(width)).collect()
}

impl Elf {
    /// Lays out the header, one segment, three sections, the needs and the strings, in that order.
    pub(super) fn bytes(&self) -> Vec<u8> {
        let mut strings = format!("{}\0", self.loader);
        let mut needs = pack(&[(1, 2), (self.needs.len(), 2), (0, 4), (16, 4), (0, 4)]);
        for (index, &(name, flags)) in self.needs.iter().enumerate() {
            let next = if index + 1 < self.needs.len() { 16 } else { 0 };
            needs.extend(pack(&[(0, 4), (flags.into(), 2), (index + 2, 2), (strings.len(), 4), (next, 4)]));
            strings += &format!("{name}\0");
        }
        let (segment_at, sections_at, needs_at) = (64, 120, 312);
        let strings_at = needs_at + needs.len();
        let section = |kind, at, size, link| {
            pack(&[(0, 4), (kind, 4), (0, 8), (0, 8), (at, 8), (size, 8), (link, 4), (1, 4), (1, 8), (0, 8)])
        };
        [
            b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0".to_vec(),
            pack(&[(3, 2), (self.machine.into(), 2), (1, 4), (0, 8), (segment_at, 8), (sections_at, 8), (0, 4)]),
            pack(&[(64, 2), (56, 2), (1, 2), (64, 2), (3, 2), (1, 2)]),
            pack(&[(3, 4), (0, 4), (strings_at, 8), (0, 8), (0, 8), (strings.len(), 8), (0, 8), (1, 8)]),
            vec![0; 64],
            section(3, strings_at, strings.len(), 0),
            section(0x6fff_fffe, needs_at, needs.len(), 1),
            needs,
            strings.into_bytes(),
        ]
        .concat()
    }
}
