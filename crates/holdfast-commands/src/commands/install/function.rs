//! The function's binary: whether Lambda can start it, and the zip file that carries it there.

use std::io::{Cursor, Write};

use object::LittleEndian as Little;
use object::elf::{self, FileHeader64};
use object::read::elf::{FileHeader, ProgramHeader};
use sha2::{Digest, Sha256};
use zip::write::SimpleFileOptions;

/// The glibc of `provided.al2023`.
const LAMBDA_GLIBC: [u32; 2] = [2, 34];
/// Lambda's limit on a function's unzipped size.
const LARGEST_FUNCTION: usize = 250 << 20;

/// A binary that Lambda can start.
pub struct Function {
    binary: Vec<u8>,
    architecture: Architecture,
}

/// Why Lambda could not start a binary.
#[derive(Debug, Eq, PartialEq, thiserror::Error)]
pub enum Unfit {
    #[error("it is not a Linux program for x86-64 or arm64")]
    NotLinux,
    #[error("it is cut short or damaged")]
    Damaged,
    #[error("it needs the loader {0}, which Lambda does not have")]
    Loader(String),
    #[error("it needs GLIBC_{0}, and Lambda has glibc {major}.{minor}", major = LAMBDA_GLIBC[0], minor = LAMBDA_GLIBC[1])]
    Glibc(String),
    #[error("it is larger than Lambda's limit of {} MB", LARGEST_FUNCTION >> 20)]
    TooLarge,
}

impl From<object::Error> for Unfit {
    fn from(_: object::Error) -> Self {
        Self::Damaged
    }
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Architecture {
    X86_64,
    Arm64,
}

impl Architecture {
    /// The architecture's name in Lambda's API.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::X86_64 => "x86_64",
            Self::Arm64 => "arm64",
        }
    }

    /// The dynamic loader that Lambda has. A binary that is linked against musl, or built under Nix, asks for another.
    fn loader(self) -> &'static str {
        match self {
            Self::X86_64 => "/lib64/ld-linux-x86-64.so.2",
            Self::Arm64 => "/lib/ld-linux-aarch64.so.1",
        }
    }
}

impl Function {
    /// Checks that Lambda can start the binary.
    /// Lambda itself would fail only at the first request, and CloudFormation would then wait an hour for an answer.
    pub fn new(binary: Vec<u8>) -> Result<Self, Unfit> {
        if binary.len() > LARGEST_FUNCTION {
            return Err(Unfit::TooLarge);
        }
        let data = binary.as_slice();
        let header = FileHeader64::<Little>::parse(data).map_err(|_| Unfit::NotLinux)?;
        let is_linux_program = matches!(header.e_ident().os_abi, elf::ELFOSABI_SYSV | elf::ELFOSABI_GNU)
            && matches!(header.e_type(Little), elf::ET_EXEC | elf::ET_DYN);
        let architecture = match header.e_machine(Little) {
            elf::EM_X86_64 if is_linux_program => Architecture::X86_64,
            elf::EM_AARCH64 if is_linux_program => Architecture::Arm64,
            _ => return Err(Unfit::NotLinux),
        };
        for segment in header.program_headers(Little, data)? {
            match segment.interpreter(Little, data)?.map(String::from_utf8_lossy) {
                Some(loader) if loader != architecture.loader() => return Err(Unfit::Loader(loader.into_owned())),
                _ => {}
            }
        }
        match needed_glibc(header, data)?.into_iter().max_by_key(|version| rank(version)) {
            Some(version) if rank(&version) > LAMBDA_GLIBC => Err(Unfit::Glibc(version)),
            _ => Ok(Self { binary, architecture }),
        }
    }

    pub(super) fn architecture(&self) -> Architecture {
        self.architecture
    }

    /// The binary's SHA-256, as `sha256sum` prints it.
    pub(super) fn digest(&self) -> String {
        hex::encode(Sha256::digest(&self.binary))
    }

    pub(super) fn zip(&self) -> zip::result::ZipResult<Vec<u8>> {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        archive.start_file("bootstrap", SimpleFileOptions::default().unix_permissions(0o755))?;
        archive.write_all(&self.binary)?;
        Ok(archive.finish()?.into_inner())
    }
}

impl std::fmt::Debug for Function {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Function({}, {} bytes)", self.architecture.name(), self.binary.len())
    }
}

/// The versions of glibc's symbols without which the loader refuses to start the binary.
fn needed_glibc(header: &FileHeader64<Little>, data: &[u8]) -> object::Result<Vec<String>> {
    let sections = header.sections(Little, data)?;
    let Some((mut libraries, names)) = sections.gnu_verneed(Little, data)? else { return Ok(Vec::new()) };
    let names = sections.strings(Little, data, names)?;
    let mut needed = Vec::new();
    while let Some((_, mut versions)) = libraries.next()? {
        while let Some(version) = versions.next()? {
            if !version.vna_flags.get(Little).contains(elf::VER_FLG_WEAK) {
                let name = String::from_utf8_lossy(version.name(Little, names)?);
                needed.extend(name.strip_prefix("GLIBC_").map(str::to_owned));
            }
        }
    }
    Ok(needed)
}

/// Orders glibc versions.
/// One without a number, such as `ABI_DT_RELR`, ranks highest: all of those are newer than Lambda's glibc.
fn rank(version: &str) -> [u32; 2] {
    let mut numbers = version.split('.').map(|number| number.parse().unwrap_or(u32::MAX));
    [numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)]
}
