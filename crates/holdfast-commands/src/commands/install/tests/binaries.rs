use std::io::{Cursor, Read};

use super::elf::{Elf, FIT};
use crate::commands::install::{Function, Unfit};

fn architecture(binary: Vec<u8>) -> Result<&'static str, Unfit> {
    Function::new(binary).map(|function| function.architecture().name())
}

#[test]
fn both_of_lambdas_architectures_are_recognised() {
    assert_eq!(architecture(FIT.bytes()), Ok("x86_64"));
    assert_eq!(architecture(Elf { machine: 183, loader: "/lib/ld-linux-aarch64.so.1", ..FIT }.bytes()), Ok("arm64"));
}

#[test]
fn the_newest_glibc_that_lambda_lacks_is_named() {
    let needs = &[("GLIBC_2.35", 0), ("GLIBC_2.39", 0), ("GLIBC_2.9", 0)];
    let unfit = architecture(Elf { needs, ..FIT }.bytes()).unwrap_err();
    assert_eq!(unfit.to_string(), "it needs GLIBC_2.39, and Lambda has glibc 2.34");
    let needs = &[("GLIBC_ABI_DT_RELR", 0)];
    assert_eq!(architecture(Elf { needs, ..FIT }.bytes()), Err(Unfit::Glibc("ABI_DT_RELR".into())));
}

#[test]
fn weak_needs_and_other_libraries_do_not_count() {
    assert_eq!(architecture(Elf { needs: &[("GLIBC_2.39", 2), ("GCC_4.2.0", 0)], ..FIT }.bytes()), Ok("x86_64"));
}

#[test]
fn a_binary_for_another_system_is_refused() {
    let risc_v = Elf { machine: 243, ..FIT }.bytes();
    let mach_o = [b"\xcf\xfa\xed\xfe".as_slice(), &[0; 100]].concat();
    for binary in [risc_v, mach_o, b"#!/bin/sh\n".to_vec(), Vec::new()] {
        assert_eq!(architecture(binary), Err(Unfit::NotLinux));
    }
    let loader = "/lib/ld-musl-x86_64.so.1";
    assert_eq!(architecture(Elf { loader, ..FIT }.bytes()), Err(Unfit::Loader(loader.into())));
}

#[test]
fn a_binary_cut_short_anywhere_is_refused() {
    let whole = FIT.bytes();
    for length in 0..whole.len() {
        assert!(architecture(whole[..length].to_vec()).is_err(), "{length} bytes");
    }
}

#[test]
fn the_zip_file_holds_an_executable_named_bootstrap() {
    let zip = Function::new(FIT.bytes()).unwrap().zip().unwrap();
    let mut archive = zip::ZipArchive::new(Cursor::new(zip)).unwrap();
    let mut file = archive.by_name("bootstrap").unwrap();
    let mut content = Vec::new();
    file.read_to_end(&mut content).unwrap();
    assert_eq!((content, file.unix_mode()), (FIT.bytes(), Some(0o100_755)));
}
