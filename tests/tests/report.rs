//! The page of `pendulo compare --report`, in a real browser.

use pendulo_tests::pendulo_command;
use serde_json::{Value, json};
use std::process::Command;

/// Loads the page at a phone's width and at a desk's, and writes down what the browser made of it.
const PROBE: &str = r#"<!DOCTYPE html>
<iframe src="page.html" width="360"></iframe><iframe src="page.html" width="1500"></iframe><pre></pre>
<script>
onload = () => document.querySelector("pre").textContent = JSON.stringify(
  [...document.querySelectorAll("iframe")].map(({ contentDocument: page }) => {
    const all = (selector) => [...page.querySelectorAll(selector)];
    const boxes = all("svg").map((svg) => svg.getBoundingClientRect());
    const spills = (text) => {
      const [inner, outer] = [text, text.closest("svg")].map((it) => it.getBoundingClientRect());
      return inner.width > 0 && (inner.left < outer.left - 1 || inner.right > outer.right + 1);
    };
    return {
      overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
      across: boxes.filter((box) => box.top === boxes[1].top).length,
      opening: boxes[0].bottom < page.querySelector("h2").getBoundingClientRect().top,
      narrowest: Math.min(...boxes.map((box) => box.width)),
      empty: all("h2 + p + .figures").filter((group) => !group.querySelector("polyline")).length,
      spilled: all("svg text").filter(spills).map((text) => text.textContent.trim()),
      active: all("script, img, link, iframe, [onerror], [href], [src]").length,
      sections: all("h2").map((heading) => heading.textContent),
      title: encodeURIComponent(page.querySelector("h1").textContent),
    };
  }));
</script>"#;

/// The browser's sandbox will not start for root.
fn is_root() -> bool {
    let user = Command::new("id").arg("-u").output();
    user.is_ok_and(|user| user.stdout == b"0\n")
}

#[test]
#[ignore = "needs Chromium"]
fn it_fits_a_phone_and_a_desk_and_a_files_name_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let name = if cfg!(windows) {
        "a&amp;.toml"
    } else {
        "<img src=x onerror=alert(1)>.toml"
    };
    std::fs::write(
        folder.path().join(name),
        "scenario = \"pendulum\"\nduration = 2",
    )
    .unwrap();
    std::fs::write(folder.path().join("probe.html"), PROBE).unwrap();
    let arguments = [
        "compare",
        name,
        "--tolerance",
        "0.1deg",
        "--report",
        "page.html",
    ];
    let compared = pendulo_command()
        .current_dir(&folder)
        .args(arguments)
        .output()
        .unwrap();
    assert!(compared.status.success(), "{compared:?}");

    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                 --disable-component-update --disable-sync --allow-file-access-from-files --dump-dom";
    let browser = Command::new("chromium")
        .args(
            flags
                .split_whitespace()
                .chain(is_root().then_some("--no-sandbox")),
        )
        .arg(format!(
            "--user-data-dir={}",
            folder.path().join("profile").display()
        ))
        .arg(folder.path().join("probe.html"))
        .output()
        .unwrap();
    let dom = String::from_utf8_lossy(&browser.stdout);
    let found = dom
        .split_once("<pre>")
        .and_then(|(_, rest)| rest.split_once("</pre>"));
    let widths: [Value; 2] =
        serde_json::from_str(found.unwrap_or_else(|| panic!("{browser:?}")).0).unwrap();

    for (page, across) in widths.iter().zip([1, 4]) {
        let counts =
            ["overflow", "empty", "active", "across"].map(|key| page[key].as_i64().unwrap());
        assert_eq!(counts, [0, 0, 0, across], "{page}");
        assert_eq!(page["opening"], true);
        assert_eq!(page["spilled"], json!([]));
        assert!(page["narrowest"].as_f64().unwrap() >= 300.0, "{page}");
        assert_eq!(page["sections"].as_array().unwrap().len(), 8, "{page}");
        let escaped = if cfg!(windows) {
            "a%26amp%3B"
        } else {
            "%3Cimg%20src"
        };
        assert!(page["title"].as_str().unwrap().contains(escaped), "{page}");
    }
}
