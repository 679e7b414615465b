//! How a case is defined.

/// Defines the function of a case, and hands it to `$measure` with its name and `$arguments`.
macro_rules! case {
    ($name:literal, fn($($parameter:tt)*) $(-> $output:ty)? $body:block, $measure:path, $($arguments:expr),*) => {{
        #[unsafe(export_name = $name)]
        #[inline(never)]
        fn work($($parameter)*) $(-> $output)? $body
        $measure($name, work, $($arguments),*)
    }};
}
pub(crate) use case;
