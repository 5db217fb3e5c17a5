//! Reads TensorFlow's device names, such as `/job:worker/task:0/device:TPU:3` or `/TPU:3`.

/// The number of a device among those of its kind, or why the name gives none.
pub(super) fn device_id(name: &str) -> Result<i64, String> {
    let invalid = || format!("invalid device '{name}'");
    let parts = match name.strip_prefix('/') {
        Some(parts) => parts,
        None if name.is_empty() => name,
        None => return Err(invalid()),
    };
    let mut id = None;
    for part in parts.split('/').filter(|_| !parts.is_empty()) {
        id = match part.split(':').collect::<Vec<_>>()[..] {
            ["job", job] if is_word(job) => id,
            ["replica" | "task", number] if is_number(number) => id,
            ["device", kind] if is_word(kind) => None,
            ["device", kind, number] if is_word(kind) && is_number(number) => Some(number),
            ["CPU" | "cpu" | "GPU" | "gpu" | "TPU" | "tpu", number] if is_number(number) => {
                Some(number)
            }
            _ => return Err(invalid()),
        };
    }
    match id {
        None | Some("*") => Err(format!("device '{name}' has no id")),
        Some(number) => number.parse().map_err(|_| invalid()),
    }
}

fn is_word(text: &str) -> bool {
    let is_inner = |c: char| c.is_ascii_alphanumeric() || c == '_';
    text == "*" || text.starts_with(|c: char| c.is_ascii_alphabetic()) && text.chars().all(is_inner)
}

fn is_number(text: &str) -> bool {
    text == "*" || !text.is_empty() && text.chars().all(|c| c.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::device_id;

    #[test]
    fn finds_the_number() {
        for name in [
            "/job:w/task:0/device:TPU:3",
            "/TPU:3",
            "/gpu:3/task:2",
            "/job:W_1/replica:*/device:*:03",
        ] {
            assert_eq!(device_id(name), Ok(3), "{name}");
        }
    }

    #[test]
    fn a_name_may_have_no_number() {
        for name in [
            "",
            "/",
            "/job:w",
            "/device:TPU",
            "/cpu:*",
            "/device:CPU:1/device:GPU",
        ] {
            assert_eq!(device_id(name), Err(format!("device '{name}' has no id")));
        }
    }

    #[test]
    fn refuses_other_names() {
        for name in [
            "TPU:3",
            "/CPU:1/",
            "/XLA:1",
            "/job:1/cpu:0",
            "/task:x",
            "/cpu:99999999999999999999",
        ] {
            assert_eq!(device_id(name), Err(format!("invalid device '{name}'")));
        }
    }
}
