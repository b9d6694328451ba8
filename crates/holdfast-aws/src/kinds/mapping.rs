//! Carries plain properties between [`Settings`](holdfast_core::property::Settings) and the SDK.
//!
//! A kind lists them in tables, with one row for each property: its path, its type, the builder's setter and, if AWS
//! shows the value as it was sent, the answer's getter. The same row serves both directions. The tables are macros
//! because the SDK's builders share method names but no trait.
//!
//! ```text
//! "BackupRetentionPeriod": integer => set_backup_retention_period / backup_retention_period,
//! ```

/// `rows!(send settings, builder; …)` gives the builder, and `rows!(read settings, answer; …)` gives the settings.
macro_rules! rows {
    (send $settings:expr, $builder:expr; $($path:literal: $type:ident => $set:ident $(/ $get:ident)?,)*) => {
        $builder $(.$set($crate::kinds::mapping::sent!($type, $settings, $path)))*
    };
    (read $settings:expr, $answer:expr; $($path:literal: $type:ident => $set:ident $(/ $get:ident)?,)*) => {
        $settings $($(.with($path, $crate::kinds::mapping::shown!($type, $answer.$get())))?)*
    };
}

/// `text` also stands for the SDK's enumerations.
macro_rules! sent {
    (text, $settings:expr, $path:expr) => {
        $settings.exposed($path).as_deref().map(Into::into)
    };
    ($type:ident, $settings:expr, $path:expr) => {
        $settings.$type($path)
    };
}

macro_rules! shown {
    (text, $value:expr) => {
        $value.map(AsRef::<str>::as_ref)
    };
    (texts, $list:expr) => {
        Some($list.iter().cloned().collect::<holdfast_core::property::Value>())
    };
    ($type:ident, $value:expr) => {
        $value
    };
}

pub(super) use {rows, sent, shown};
