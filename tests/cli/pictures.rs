//! How pictures and GIFs look.

use std::fs::File;
use std::io::BufReader;

use crate::Folder;

type Colour = [u8; 3];

#[derive(PartialEq)]
struct Image {
    width: usize,
    pixels: Vec<Colour>,
}

impl Image {
    fn new(width: usize, table: &[u8], places: &[u8]) -> Self {
        let pixels = places.iter().map(|&place| table.as_chunks().0[usize::from(place)]).collect();
        Self { width, pixels }
    }

    fn at(&self, x: usize, y: usize) -> Colour {
        self.pixels[y * self.width + x]
    }

    /// The first and the last column that have `colour`.
    fn columns_with(&self, colour: Colour) -> (usize, usize) {
        let found = self.pixels.iter().enumerate().filter(|(_, pixel)| **pixel == colour);
        let columns = found.map(|(index, _)| index % self.width);
        (columns.clone().min().unwrap(), columns.max().unwrap())
    }

    fn size(&self) -> (usize, usize) {
        (self.width, self.pixels.len() / self.width)
    }
}

fn png(options: &str) -> Image {
    let folder = Folder::new();
    folder.json(&format!("run {options} -o out.png"));
    let file = BufReader::new(File::open(folder.path("out.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut places = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut places).unwrap();
    Image::new(reader.info().width as usize, reader.info().palette.as_ref().unwrap(), &places)
}

/// The frames, and the first one's delay.
fn gif(options: &str) -> (Vec<Image>, u16) {
    let folder = Folder::new();
    folder.json(&format!("run {options} -o out.gif"));
    let decoder = gif::Decoder::new(File::open(folder.path("out.gif")).unwrap()).unwrap();
    let table = decoder.global_palette().unwrap().to_vec();
    let frames: Vec<_> = decoder.into_iter().map(Result::unwrap).collect();
    let image = |frame: &gif::Frame| Image::new(frame.width.into(), &table, &frame.buffer);
    (frames.iter().map(image).collect(), frames[0].delay)
}

#[test]
fn a_picture_takes_a_view_a_cell_size_a_theme_and_a_grid() {
    let picture = png("blinker -g 0 --view -12,-2,20,5 --cell-size 4 --theme light --grid");
    assert_eq!(picture.size(), (80, 20));
    assert_eq!([picture.at(49, 9), picture.at(49, 5)], [[0; 3], [255; 3]]);
    let [thin, bold] = [4, 8].map(|x| picture.at(x, 1)[0]);
    assert!(bold < thin && thin < 255 && picture.at(48, 1)[0] == bold);
}

#[test]
fn cells_too_large_for_the_limit_are_made_smaller() {
    assert_eq!(png("blinker -g 0 --view 0,0,1000,10 --cell-size 64").size(), (4000, 40));
}

#[test]
fn bad_picture_options_are_refused_before_the_run() {
    for (options, message) in [
        ("--grid -o out.rle", "need -o FILE.png"),
        ("--view 1,2,3 -o out.png", "such as -40,-30,80,60"),
        ("--view 0,0,0,5 -o out.png", "such as -40,-30,80,60"),
        ("--view 500,0,5,5 --size 100 -o out.png", "no cell of the board"),
        ("--frame-delay 1 -o out.gif", "20..=60000"),
        ("--end-view 0,0,5,5 -o out.png", "need -o FILE.gif"),
        ("--end-view 500,0,5,5 --size 100 -o out.gif", "no cell of the board"),
        ("--end-view 0,0,5,5 --film-from 2 --arrive-at 2 -o out.gif", "after the film's start"),
        ("--film-from 5 -o out.gif", "ends before --film-from"),
        ("--resolution 5000x10 -o out.mp4", "such as 1280x720"),
    ] {
        let folder = Folder::new();
        let refusal = folder.run(&format!("run glider -g 4 {options}")).code(2);
        let said = String::from_utf8_lossy(&refusal.get_output().stderr);
        assert!(said.contains(message) && folder.names().is_empty(), "{said}");
    }
}

#[test]
fn an_oscillator_loops_in_whole_periods() {
    for (options, count) in
        [("-g 3", 3), ("-g 11", 9), ("-g 13 --every 2", 6), ("-g 6 --size 30", 6)]
    {
        let (frames, delay) = gif(&format!("pulsar {options} --frame-delay 250"));
        assert_eq!((frames.len(), delay), (count, 25), "{options}");
        assert!(frames[0] != frames[count - 1] && frames[0] == frames[count - 3]);
    }
}

#[test]
fn a_ship_is_followed_and_loops_with_its_grid_and_trails() {
    for ship in ["glider", "lwss"] {
        let (frames, _) = gif(&format!("{ship} -g 42 --theme fire --grid"));
        assert_eq!(frames.len(), 40);
        assert!(
            (0..40).all(|at| frames[at] == frames[at % 4] && frames[at] != frames[(at + 1) % 40])
        );
        assert!(frames[0].width <= 16 * 16);
    }
}

#[test]
fn a_theme_with_heat_shows_age_and_trails() {
    let (frames, _) = gif("r-pentomino -g 3 --theme fire --view -5,-5,10,10 --cell-size 1");
    let colours = |frame: &Image| std::collections::BTreeSet::from_iter(&frame.pixels).len();
    assert_eq!([0, 1].map(|at| colours(&frames[at])), [2, 4]);
    assert!(colours(&frames[3]) > 4);
}

#[test]
fn a_film_stays_on_the_action_while_gliders_escape() {
    let (frames, _) = gif("r-pentomino -g 1200 --every 10 --cell-size 1");
    // The ash is 109 by 51 cells, and with the gliders the pattern is over 500 a side.
    let (width, height) = frames[120].size();
    assert!((109..170).contains(&width) && (51..170).contains(&height), "{width}x{height}");
    let lit = frames[120].pixels.iter().filter(|&&colour| colour != [0; 3]).count();
    assert_eq!(lit, 116 - 6 * 5);
}

#[test]
fn a_script_styles_pictures_and_films_where_no_option_does() {
    let (folder, red, blue) = (Folder::new(), [255, 0, 0], [0, 0, 255]);
    let script = r#"ZOOM 8 WIDTH 160 HEIGHT 96 THEME Inverse COLOR ALIVE Red GPS 5 STEP 4
#C TRACKLOOP 12 1/4 1/4 COLOR LABEL Blue LABELT 0 0 0 LABEL 1 -3 8 "Hi""#;
    let path = folder.path("post.rle");
    std::fs::write(&path, format!("#C [[ {script} ]]\nbo$2bo$3o!")).unwrap();
    let has = |image: &Image, colour: Colour| image.pixels.contains(&colour);

    let (frames, delay) = gif(&format!("{} -g 100", path.display()));
    assert_eq!((frames.len(), delay, frames[0].size()), (3, 20, (160, 96)));
    assert!(has(&frames[0], blue) && !has(&frames[1], blue) && has(&frames[1], red));
    assert!(frames[1] == frames[2] && frames[1].at(0, 0) == [255; 3]);

    let picture = png(&format!("{} -g 0 --theme dark --cell-size 4", path.display()));
    assert!(picture.size() == (80, 48) && has(&picture, [0, 255, 0]) && !has(&picture, red));
}

#[test]
fn hexagons_lean_so_that_each_touches_its_six_neighbours() {
    let picture = png("hex-flipper -g 0 --view 0,0,2,4 --cell-size 20");
    let is_alive = |x, y| picture.at(x, y) == [0, 255, 0];
    assert_eq!(picture.size(), (80, 75));
    // The first cell of each row is half a cell to the left of the one above.
    assert!([(45, 12), (35, 29), (25, 46), (15, 64)].into_iter().all(|(x, y)| is_alive(x, y)));
    assert!(!is_alive(15, 12) && !is_alive(65, 12));
}

#[test]
fn a_picture_needs_no_generations() {
    assert!(png("glider") == png("glider -g 0") && png("glider") != png("glider -g 1"));
    Folder::new().run("run glider -o out.gif").code(2);
}

#[test]
fn a_flight_zooms_evenly_and_stays_where_it_arrives() {
    let views = "--view -31,-31,64,64 --end-view -7,-7,16,16 --resolution 64x64";
    let (frames, _) = gif(&format!("block -g 16 {views} --film-from 10 --arrive-at 12 --every 1"));
    let columns = Vec::from_iter(frames.iter().map(|frame| frame.columns_with([0, 255, 0])));
    assert_eq!(columns[..3], [(31, 32), (30, 33), (28, 35)]);
    assert!(frames.len() == 7 && frames[2] == frames[6]);
}

#[test]
fn a_flight_that_starts_late_has_trails_in_its_first_frame() {
    let flight = "--view -5,-5,10,10 --end-view -2,-2,5,5 --resolution 10x10 --theme fire";
    let (frames, _) = gif(&format!("r-pentomino -g 4 --film-from 3 {flight}"));
    assert!(
        frames.len() == 2 && std::collections::BTreeSet::from_iter(&frames[0].pixels).len() > 4
    );
}

#[test]
fn a_scripts_waypoints_set_a_films_camera_steps_pauses_and_length() {
    let folder = Folder::new();
    let script = "WIDTH 64 HEIGHT 64 ZOOM 1 GPS 10 STARS T 8 X 10 STEP 4 PAUSE 0.3 ZOOM 4 ANGLE 9";
    folder.write("post.rle", &format!("#C [[ {script} ]]\nx = 2, y = 2\n2o$2o!"));
    let (frames, delay) = gif(&folder.path("post.rle").display().to_string());
    assert_eq!((frames.len(), delay), (3 + 3, 10));
    let columns = [0, 1, 2].map(|index| frames[index].columns_with([0, 255, 0]));
    assert_eq!(columns, [(31, 32), (26, 27), (21, 22)]);
    // At 4 pixels a cell, the block is out of view.
    assert!(frames[3] != frames[2] && frames[5].pixels.iter().all(|&pixel| pixel == [0; 3]));

    let run = folder.run("run post.rle -o a.png -o b.gif").success();
    let said = String::from_utf8_lossy(&run.get_output().stderr);
    assert!(said.lines().count() == 1 && said.trim().ends_with("script: STARS, ANGLE"), "{said}");
}
