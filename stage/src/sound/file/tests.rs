//! Files that ffmpeg made, whole and spoilt, against ffmpeg's decoding of the whole ones.

use std::io::{Cursor, Write};
use std::process::Command;

use tempfile::NamedTempFile;

use super::{DecodeError, read};
use crate::opened::Opened;

const RATE: usize = 44_100;
/// A rising tone, so that no stretch is like another. Its noise swells and fades, which varies the bitrate.
const SIGNAL: &str = "aevalsrc=sin(2*PI*(200+200*t)*t)/3+random(0)*pow(sin(5*t)\\,8)/4|sin(2*PI*300*t)/3:d=3";
const WAV: &str = "-f wav";
const FLAC: &str = "-f flac";
const OGG: &str = "-c:a libvorbis -page_duration 200000 -f ogg";
const OGG_FLAC: &str = "-c:a flac -page_duration 200000 -f ogg";
const MP3: &str = "-b:a 128k -f mp3";
const VARIABLE_MP3: &str = "-q:a 4 -id3v2_version 0 -f mp3";
const UNCOUNTED_MP3: &str = "-b:a 128k -write_xing 0 -id3v2_version 0 -f mp3";
const ALL: [&str; 7] = [WAV, FLAC, OGG, OGG_FLAC, MP3, VARIABLE_MP3, UNCOUNTED_MP3];

type Samples = Vec<[i16; 2]>;

fn ffmpeg(input: &[u8], arguments: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in"), input).unwrap();
    let mut command = Command::new("ffmpeg");
    let output = command.current_dir(&folder).args(["-v", "error"]).args(arguments.split(' ')).output();
    let output = output.expect("ffmpeg is installed");
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    std::fs::read(folder.path().join("out")).unwrap_or(output.stdout)
}

fn encoded(format: &str) -> Vec<u8> {
    ffmpeg(&[], &format!("-f lavfi -i {SIGNAL} {format} out"))
}

fn by_ffmpeg(file: &[u8]) -> Samples {
    let bytes = ffmpeg(file, "-i in -f s16le -");
    let levels: Vec<i16> = bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
    levels.as_chunks().0.into()
}

fn on_disk(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

/// The samples and the warning.
fn decode(bytes: &[u8]) -> (Samples, String) {
    let decoded = read(&Opened::OnDisk(on_disk(bytes).into_file())).unwrap();
    (decoded.samples, decoded.flaws.summary().unwrap_or_default())
}

/// How many samples differ by more than rounding, of those that both have.
fn differing(one: &[[i16; 2]], other: &[[i16; 2]]) -> usize {
    one.iter().zip(other).filter(|(one, other)| (0..2).any(|side| one[side].abs_diff(other[side]) > 2)).count()
}

#[test]
#[ignore = "needs ffmpeg"]
fn whole_files_give_ffmpeg_s_samples_and_no_warning() {
    let id3v1 = [&b"TAG"[..], &[b' '; 125]].concat();
    let large_cover = [&b"ID3\x03\0\0\0\x7f\0\0"[..], &b"\xff\xfb\x90\0".repeat(127 << 12)].concat();
    for format in ALL.into_iter().chain(["-ar 22050 -f mp3", "-ar 8000 -f mp3", "-c:a pcm_s24le -f wav"]) {
        let file = encoded(format);
        let piped = ffmpeg(&[], &format!("-f lavfi -i {SIGNAL} {format} -"));
        let tagged = [&large_cover[..], &file, &id3v1].concat();
        for (file, plain) in [(&file, &file), (&piped, &piped), (&tagged, &file)] {
            let ((samples, warning), expected) = (decode(file), by_ffmpeg(plain));
            assert_eq!((warning.as_str(), differing(&samples, &expected)), ("", 0), "{format}");
            // Some versions of ffmpeg trim the end of Vorbis in their own way.
            let slack = if format == OGG { 256 } else { 0 };
            assert!(samples.len().abs_diff(expected.len()) <= slack, "{format}: {}", samples.len());
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn damage_gives_a_short_gap_and_moves_nothing() {
    for format in [FLAC, OGG, OGG_FLAC, MP3, VARIABLE_MP3, UNCOUNTED_MP3] {
        let file = encoded(format);
        let (whole, _) = decode(&file);
        for at in (0..20).map(|step| file.len() / 5 + step * file.len() / 37) {
            let overwritten = |byte| [&file[..at], &[byte; 1100], &file[at + 1100..]].concat();
            let deleted = [&file[..at], &file[at + 700..]].concat();
            // Without a count, nothing tells how much was deleted.
            for spoilt in
                [overwritten(0), overwritten(255)].into_iter().chain((format != UNCOUNTED_MP3).then_some(deleted))
            {
                let (samples, warning) = decode(&spoilt);
                assert!(warning.contains("is damaged"), "{format} at {at}: {warning}");
                assert_eq!(samples.len(), whole.len(), "{format} at {at}");
                assert!(differing(&samples, &whole) < RATE * 3 / 4, "{format} at {at}");
            }
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn damage_to_the_first_packets_moves_nothing() {
    for format in [FLAC, OGG, OGG_FLAC] {
        let mut file = encoded(format);
        let (whole, _) = decode(&file);
        let first_packet = match format {
            FLAC => memchr::memmem::find(&file, b"\xff\xf8"),
            _ => memchr::memmem::find_iter(&file, b"OggS").nth(2),
        };
        file[first_packet.unwrap() + 100] ^= 1;
        let (samples, warning) = decode(&file);
        assert!(warning.contains("is damaged at 0.0 s"), "{format}: {warning}");
        assert_eq!((samples.len(), differing(&samples[RATE / 2..], &whole[RATE / 2..])), (whole.len(), 0), "{format}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn no_bit_of_an_mp3_frame_s_header_moves_anything() {
    for format in [MP3, VARIABLE_MP3, UNCOUNTED_MP3] {
        let file = encoded(format);
        let (whole, _) = decode(&file);
        let starts = String::from_utf8(ffprobe_packet_starts(&file)).unwrap();
        for start in starts.lines().filter_map(|line| line.parse::<usize>().ok()).step_by(19) {
            for bit in 0..64 {
                let mut spoilt = file.clone();
                spoilt[start + bit / 8] ^= 1 << (bit % 8);
                let (samples, warning) = decode(&spoilt);
                assert_eq!(samples.len(), whole.len(), "{format}, bit {bit} from {start}: {warning}");
                assert!(differing(&samples, &whole) < RATE / 3, "{format}, bit {bit} from {start}: {warning}");
            }
        }
    }
}

fn ffprobe_packet_starts(bytes: &[u8]) -> Vec<u8> {
    let file = on_disk(bytes);
    let arguments = "-v error -show_entries packet=pos -of default=nokey=1:noprint_wrappers=1";
    let starts = Command::new("ffprobe").args(arguments.split(' ')).arg(file.path()).output().unwrap().stdout;
    assert!(!starts.is_empty());
    starts
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_file_that_is_cut_off_warns_and_keeps_the_length_that_it_states() {
    for format in ALL {
        let file = encoded(format);
        let (whole, _) = decode(&file);
        for length in [file.len() / 2 + 7, file.len() - 30] {
            let (samples, warning) = decode(&file[..length]);
            assert!(warning.contains("is cut off"), "{format} at {length}: {warning}");
            assert_eq!(differing(&samples[..RATE], &whole), 0, "{format} at {length}");
            if ![OGG, OGG_FLAC, UNCOUNTED_MP3].contains(&format) {
                assert_eq!(samples.len(), whole.len(), "{format} at {length}");
            }
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn joined_files_play_one_after_another() {
    let files = ALL.map(encoded);
    let pairs = (0..ALL.len()).map(|index| [index; 2]).chain([[0, 1], [1, 2], [2, 4], [4, 0], [5, 4], [0, 5], [6, 5]]);
    for [first, second] in pairs {
        let (samples, warning) = decode(&[&files[first][..], &files[second]].concat());
        let expected = [decode(&files[first]).0, decode(&files[second]).0].concat();
        let names = [ALL[first], ALL[second]];
        assert_eq!((samples.len(), warning.as_str()), (expected.len(), ""), "{names:?}");
        // With no info between them, two MP3s are one stream, and their ends overlap.
        assert!(differing(&samples, &expected) <= if ALL[second] == UNCOUNTED_MP3 { 1152 } else { 0 }, "{names:?}");
    }
    for format in [WAV, FLAC, OGG, MP3, VARIABLE_MP3] {
        let (samples, warning) = decode(&[encoded(format), encoded(&format!("-ar 32000 -ac 1 {format}"))].concat());
        assert!(samples.len().abs_diff(6 * RATE) < 600 && warning.is_empty(), "{format}: {} {warning}", samples.len());
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_excerpt_starts_at_once() {
    for (format, container) in [(FLAC, "flac"), (OGG, "ogg"), (MP3, "mp3")] {
        let (samples, _) = decode(&ffmpeg(&encoded(format), &format!("-i in -ss 2 -c copy -f {container} out")));
        assert!(samples.len() < RATE * 5 / 4 && samples[RATE / 4..][..9] != [[0; 2]; 9], "{format}: {}", samples.len());
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn music_that_is_too_long_is_refused_by_the_survey() {
    let minute = |format| ffmpeg(&[], &format!("-f lavfi -i anullsrc=r=48000:cl=mono:d=60 {format} out"));
    let uncounted = ffmpeg(&[], "-f lavfi -i anullsrc=r=384000:cl=mono:d=700:n=65535 -frame_size 65535 -f flac -");
    let joined =
        [FLAC, OGG, "-b:a 32k -f mp3", "-b:a 32k -write_xing 0 -f mp3"].map(|format| minute(format).repeat(94));
    for bytes in joined.into_iter().chain([uncounted]) {
        assert!(matches!(super::survey::all(&Opened::Unpacked(Cursor::new(bytes).into())), Err(DecodeError::TooLong)));
    }
}
