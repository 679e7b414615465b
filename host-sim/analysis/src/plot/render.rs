//! A figure as the bytes of a file.
//!
//! Plotters draws on whole pixels, so a figure is made at twice its size, and then halved to smooth it.

use super::figure::Figure;
use super::picture::{Drawn, Picture};
use pendulo_sim::Error;
use plotters::prelude::*;

impl Picture {
    /// The bytes of the file.
    pub fn render(self, figure: &Figure) -> Result<Vec<u8>, Error> {
        self.drawn(figure)
            .map_err(|cause| Error::Failed(format!("cannot draw the plot: {cause}")))
    }

    fn drawn(self, figure: &Figure) -> Drawn<Vec<u8>> {
        #[cfg(not(target_os = "wasi"))]
        plotters::style::register_font(
            super::picture::FONT,
            FontStyle::Normal,
            dejavu::sans::regular(),
        )
        .map_err(|_| "the bundled font is damaged")?;
        match self {
            Self::Svg => svg(figure),
            #[cfg(not(target_os = "wasi"))]
            Self::Png => png(figure),
            #[cfg(target_os = "wasi")]
            Self::Png => Err("the lab draws only SVG".into()),
        }
    }
}

fn fill<B: DrawingBackend<ErrorType: 'static>>(
    backend: B,
    figure: &Figure,
    picture: Picture,
) -> Drawn {
    let page = backend.into_drawing_area();
    page.fill(&WHITE)?;
    figure.draw(&page, picture)?;
    Ok(page.present()?)
}

fn svg(figure: &Figure) -> Drawn<Vec<u8>> {
    let (mut svg, (width, height)) = (String::new(), figure.size());
    fill(
        SVGBackend::with_string(&mut svg, (width, height)),
        figure,
        Picture::Svg,
    )?;
    let size = |share| format!("width=\"{}\" height=\"{}\"", width / share, height / share);
    let halved = format!("{} stroke-linejoin=\"round\"", size(2));
    Ok(svg.replacen(&size(1), &halved, 1).into_bytes())
}

#[cfg(not(target_os = "wasi"))]
fn png(figure: &Figure) -> Drawn<Vec<u8>> {
    let (width, height) = figure.size();
    let row_bytes = 3 * width as usize;
    let mut large = vec![0; row_bytes * height as usize];
    fill(
        BitMapBackend::with_buffer(&mut large, (width, height)),
        figure,
        Picture::Png,
    )?;

    let mut halved = Vec::with_capacity(large.len() / 4);
    for rows in large.chunks_exact(2 * row_bytes) {
        for byte in (0..row_bytes).filter(|byte| byte % 6 < 3) {
            let square =
                [0, 3, row_bytes, row_bytes + 3].map(|offset| u16::from(rows[byte + offset]));
            halved.push((square.iter().sum::<u16>() / 4) as u8);
        }
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width / 2, height / 2);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&halved)?;
    writer.finish()?;
    Ok(file)
}
