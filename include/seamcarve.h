/* libseamcarve: changes the shape of pictures in memory while their subject keeps its own.
 *
 * The library reads and writes no files, prints nothing, never exits and keeps no global state.
 * Results do not depend on the SIMD level, the thread count or the backend.
 *
 * Threads: any function may be called from any thread, but a stream is used by one at a time.
 * Streams may share what they only read, such as a source or a mask. None survives fork().
 *
 * Ownership: an argument is only used during the call, unless it is said to be borrowed for longer.
 * No pointer may be NULL unless that is said.
 *
 * Later releases keep old programs working. They add functions, enumerators and flags; add fields
 * at the end of sc_params and sc_frame, which carry their size, and of sc_result, sc_layout,
 * sc_stats and sc_outcome, which only the library allocates; and put `reserved` fields to use in
 * sc_picture, sc_size and sc_removal, whose sizes are final, as are those of sc_box, sc_object,
 * sc_fault, sc_placement and sc_period. So zero a struct before filling it in. An older library
 * refuses what it does not know, and never ignores it. */
#ifndef SEAMCARVE_H
#define SEAMCARVE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SC_VERSION "0.3.0"

/* The longest side of a picture, in pixels. */
#define SC_MAX_SIDE 1000000

/* Failures are negative. Those of sc_carve(), sc_carve_into() and a stream are also described, in
 * one line, to sc_params.log. */
enum sc_status {
    SC_OK = 0,
    SC_AGAIN = 1,         /* push: pull a frame first. pull: push or flush first. */
    SC_END = 2,           /* pull: the stream is flushed and every frame has been pulled */
    SC_EINVAL = -1,       /* a parameter or picture makes no sense */
    SC_ENOMEM = -2,       /* out of memory or threads */
    SC_EUNSUPPORTED = -3, /* this build or machine cannot do what was asked */
    SC_ECANCELLED = -4,   /* sc_params.progress asked to stop */
    SC_EDEVICE = -5,      /* the GPU failed, and a backend that needs it was asked for by name */
};

/* ---- Pictures ---- */

enum sc_colour {
    SC_GREY,  /* one channel */
    SC_RGB,   /* red, green, blue */
    SC_YCBCR, /* Y, Cb, Cr; chroma may be subsampled */
};

enum sc_picture_flag {
    SC_ALPHA = 1 << 0,         /* a last, full-size channel holds straight (unassociated) alpha */
    SC_PACKED = 1 << 1,        /* all channels are interleaved in plane[0]; no subsampling */
    SC_LIMITED_RANGE = 1 << 2, /* grey or Y runs from 16 to 235 (at 8 bits), as in most video */
    SC_BGR = 1 << 3, /* SC_RGB in the order blue, green, red, packed or not; alpha is still last */
};

/* A description of pixels that someone else owns. Zero it, then fill it in.
 * Samples are uint8_t at depth 8, and native-endian uint16_t, in the low bits, above that.
 * Rows need no padding and no alignment beyond that of a sample. */
typedef struct sc_picture {
    int width, height;
    enum sc_colour colour;
    unsigned flags;                     /* enum sc_picture_flag */
    int depth;                          /* bits in a sample, 8 to 16 */
    int chroma_shift_x, chroma_shift_y; /* log2 of the subsampling, 0 to 2; sizes round up */
    void *plane[4];
    ptrdiff_t stride[4]; /* bytes from a row to the next; may be negative */
    int64_t reserved[4]; /* zero */
} sc_picture;

/* Gives a picture with the size and format of `shape` and uninitialised pixels. Every row starts
 * on a 64-byte boundary. On success the caller releases *out with sc_picture_free(); on failure
 * *out is NULL. */
int sc_picture_alloc(sc_picture **out, const sc_picture *shape);

/* Releases a picture that the library gave out, pixels included. It may outlive its stream.
 * Accepts NULL. */
void sc_picture_free(sc_picture *picture);

/* ---- Regions ----
 *
 * A mask is an 8-bit SC_GREY picture with no flags, at the size of the source. From SC_MASK_FULL
 * up, a pixel is protected, or removed, outright; lower values only make it dearer, or cheaper.
 * Where both masks are full, the pixel is protected.
 *
 * Protected pixels are copied unchanged while there is room; when there is none, a warning is
 * logged, what is left is squeezed evenly, and the verdict has a deformed subject there. Removal
 * comes first, and the picture is then carved or grown to the size that was asked for.
 *
 * In the default look a photo's hole is filled in place, from the ground round it, which changes no
 * pixel further from it than 2% of the longer side. A photo is what sc_carve() is given, or the
 * frame of a stream whose `frames` is 1. Any other removal closes the gap. */

#define SC_MASK_FULL 224

/* What it takes to remove a region. Index 0 is for seams that narrow, 1 for those that lower. */
typedef struct sc_removal {
    int seams[2];
    int blocked[2];    /* non-zero if they would cross a protected region or leave nothing */
    int width, height; /* of what is left after just enough seams along the cheaper axis */
    int reserved[10];  /* the library's */
} sc_removal;

/* Raises *removal, which starts zeroed, to what these masks need; call it for each pair that a
 * stream will be given. `protect` may be NULL. Returns SC_OK, SC_ENOMEM, or SC_EINVAL if the masks
 * are malformed or nothing would be left. */
int sc_measure_removal(sc_removal *removal, const sc_picture *remove, const sc_picture *protect);

/* ---- Objects, and what becomes of them ---- */

/* In shares of a picture, from 0 to 1. After a removal by seams, of what that leaves. */
typedef struct sc_box {
    double left, top, right, bottom;
} sc_box;

enum sc_object_kind { SC_OBJECT_SUBJECT, SC_OBJECT_FACE, SC_OBJECT_PERSON, SC_OBJECT_TEXT };

typedef struct sc_object {
    enum sc_object_kind kind;
    int is_main;       /* non-zero if the picture is about it */
    double confidence; /* from 0 to 1 */
    sc_box box;
} sc_object;

enum sc_fault_kind { SC_FAULT_CUT, SC_FAULT_LOST, SC_FAULT_DEFORMED };

/* A main object that suffers in a result. */
typedef struct sc_fault {
    enum sc_fault_kind kind;
    sc_object object;
} sc_fault;

/* A layer: a window on the source, and the part of the result that it fills. */
typedef struct sc_placement {
    sc_box from, to;
} sc_placement;

/* How one result was made from one frame. What no layer covers is margin. Fields may be added. */
typedef struct sc_layout {
    const sc_placement *layers;
    int layer_count;
    /* The verdict. It is empty if the picture is deformed on purpose, by a ramp or by being scaled
     * back, and for the classic look. In video it is renewed at least three times a second. */
    int fault_count;
    const sc_fault *faults;
    int is_new; /* non-zero in the first frame of a shot, or of another layout */
} sc_layout;

/* ---- Parameters ---- */

/* One result of a frame. Any side may be smaller or larger than the source's. */
typedef struct sc_size {
    int width, height;               /* it is carved to this; 0 leaves that axis alone */
    int scaled_width, scaled_height; /* and then scaled evenly to this; 0: as carved */
    int reserved[4];                 /* zero */
} sc_size;

#define SC_MOST_SIZES 64

enum sc_fit_flag {
    SC_FIT_GROW = 1 << 0, /* lengthen the side that is too short, rather than carve the other */
    SC_FIT_EVEN = 1 << 1, /* a side that is worked out is even, as video encoders want */
};

/* These round as the command does, and read only the size of `shape`. `flags` are enum sc_fit_flag.
 * They return SC_EINVAL if a term is not positive or a side would pass SC_MAX_SIDE. */

/* Returns side * numerator / denominator, which is at least 1. */
int sc_scale_side(int side, double numerator, double denominator, unsigned flags);

/* The size at which `shape` has this aspect, by a change of one side. */
int sc_size_for_aspect(sc_size *out, const sc_picture *shape, double across, double down,
                       unsigned flags);

/* Likewise to the aspect of a slot, and then scaled evenly to exactly its size. */
int sc_size_for_slot(sc_size *out, const sc_picture *shape, int width, int height, unsigned flags);

enum sc_look {
    SC_LOOK_DEFAULT, /* the best look of this release; its pixels may change between releases */
    SC_LOOK_CLASSIC, /* the textbook algorithm; with SC_TEMPORAL_OFF its pixels never change */
};

/* How the default look reaches a size. None trims what is protected. */
enum sc_method {
    /* A saved map's. Without one, auto; but warp with `amount`, `rigidity` or a first frame that is
     * ramped, and for a size that grows on either axis or is scaled back to the source's. */
    SC_METHOD_DEFAULT,
    SC_METHOD_AUTO,  /* seams while they are cheap, then a squeeze, then a trim */
    SC_METHOD_SEAMS, /* seams round the subject, then a squeeze; nothing is trimmed */
    SC_METHOD_WARP,  /* a smooth squeeze; nothing is trimmed */
    SC_METHOD_CROP,  /* a window on the subject, scaled evenly to grow; nothing is deformed */
    SC_METHOD_FIT,   /* the whole picture, scaled evenly, with margins even under SC_FILL_NONE */
};

/* Whether a result may have margins, and their paint. Only the methods auto and fit leave any, and
 * where they lie does not depend on the paint. */
enum sc_fill {
    SC_FILL_NONE,
    /* More transparency beside transparency, a plain border continued, and otherwise as the next.
     */
    SC_FILL_AUTO,
    SC_FILL_BLUR,        /* a blurred, enlarged copy of the picture */
    SC_FILL_COLOUR,      /* sc_params.fill_colour */
    SC_FILL_TRANSPARENT, /* only for a picture with SC_ALPHA */
};

#define SC_MOST_FOCUSES 16

/* The frames whose time_us is at least `start_us` and less than `end_us`. */
typedef struct sc_period {
    int64_t start_us, end_us;
} sc_period;

enum sc_energy { SC_ENERGY_DEFAULT, SC_ENERGY_FORWARD, SC_ENERGY_GRADIENT };

enum sc_faces {
    SC_FACES_DEFAULT, /* favoured, except by the classic look */
    SC_FACES_IGNORE,
    SC_FACES_FAVOUR,  /* as important as anything in the picture */
    SC_FACES_PROTECT, /* untouched for as long as anything else can give way */
};

enum sc_temporal {
    SC_TEMPORAL_DEFAULT, /* steady, except for the classic look */
    SC_TEMPORAL_STEADY,  /* looks ahead, holds a carving, and moves its window gently */
    SC_TEMPORAL_OFF,     /* every frame on its own */
    SC_TEMPORAL_LIVE, /* follows smoothly with no look-ahead: a frame can be pulled once pushed */
};

/* Pictures that explain a result: 8-bit packed RGB, at the size of the source. */
enum sc_view {
    SC_VIEW_ENERGY = 1 << 0,  /* bright on the subject; for the classic look, on edges */
    SC_VIEW_SEAMS = 1 << 1,   /* the source in grey, tinted where pixels were taken or trimmed */
    SC_VIEW_SUBJECT = 1 << 2, /* the subject map alone, as a mask: it is 8-bit grey */
};

/* For a number that really is to be zero, since 0 asks for the default. */
#define SC_ZERO (-1)

enum sc_simd { SC_SIMD_AUTO, SC_SIMD_SCALAR, SC_SIMD_AVX2, SC_SIMD_AVX512, SC_SIMD_NEON };

enum sc_backend_id {
    SC_BACKEND_AUTO, /* the CPU; a GPU takes over long classic video, if that proves faster */
    SC_BACKEND_CPU,
    SC_BACKEND_HET, /* luma, gradient and resize on a CUDA device, seam after seam on the CPU */
    SC_BACKEND_GPU, /* all of them on a CUDA device, many frames at once */
};

/* The first CUDA device, for any number of streams and threads to share. CUDA starts once, buffers
 * pass from stream to stream, and SC_BACKEND_AUTO judges all their frames as one job. */
typedef struct sc_device sc_device;

/* Costs nothing, and needs no GPU, until a stream wants one. `memory` bounds the bytes of the host
 * that go to its buffers and to the frames that keep it busy, though one frame is always let
 * through; 0 means 3 GB. On success the caller releases *out with sc_device_close(); on failure,
 * which is SC_ENOMEM, *out is NULL. */
int sc_device_open(sc_device **out, size_t memory);

/* That bound while the GPU is in use, and otherwise 0. */
size_t sc_device_memory(sc_device *device);

/* Its streams must be closed. Waits for CUDA if that is still starting. Accepts NULL. */
void sc_device_close(sc_device *device);

enum sc_log_level { SC_LOG_ERROR, SC_LOG_WARNING, SC_LOG_INFO };

/* Start from SC_PARAMS(.width = 1280). Zero selects the default in every field.
 * C++ has no such macro: there, start from `sc_params params{sizeof params};`. */
typedef struct sc_params {
    size_t size;       /* sizeof(sc_params) as the caller was compiled */
    int width, height; /* of the result; 0 leaves that axis alone */
    enum sc_look look;
    enum sc_energy energy;
    enum sc_simd simd;
    int threads;    /* 0: one for each CPU that this process may use */
    int64_t frames; /* how many are expected; 0: unknown. Only a hint, but 1 means a photo. */

    /* Callbacks are optional. They may come from any thread, but one at a time for a stream,
     * and must not call that stream's functions. A message lasts only for the call. */
    void *opaque;
    void (*log)(void *opaque, enum sc_log_level level, const char *message);
    /* Reports work on a frame, from 0 to 1000. A non-zero return cancels the stream. */
    int (*progress)(void *opaque, int permille);

    int rigidity; /* how straight seams are, from SC_ZERO (free) to 100 (straight) */
    int amount;   /* the share done by carving, SC_ZERO to 100; the rest is a plain scale */
    enum sc_faces faces;
    enum sc_temporal temporal;
    unsigned views; /* enum sc_view; streams only */

    enum sc_backend_id backend;
    int64_t streams; /* how many like this one will share `device`, a hint only; 0: one */

    /* In place of `width` and `height`: up to SC_MOST_SIZES results from one search. Copied. */
    const sc_size *sizes;
    int size_count;

    /* Masks for every frame that brings none of its own; borrowed until the stream is closed. */
    const sc_picture *protect, *remove;
    /* Needed if frames bring masks to remove; otherwise measured from `remove`. Copied. If it has
     * seams to take, every frame needs a mask to remove, its own or `remove`; it may be blank. */
    const sc_removal *removal;

    int saves_maps; /* non-zero: each result comes with its seam map */
    /* Carve by saved maps, without searching. This is the first frame's, and serves for every frame
     * that brings none of its own; borrowed until the stream is closed. Masks are then ignored,
     * with a warning if one is to remove and the maps remove nothing. The map decides look, energy,
     * rigidity, amount, faces and temporal. `method` overrides the map's, except that a classic map
     * always replays as classic. */
    const void *map;
    size_t map_size;

    /* If set, it gets the warning that SC_BACKEND_AUTO has left a failed GPU for the CPU, in place
     * of `log`. It is called as `log` is, and at most once for a stream. */
    void (*fallback)(void *opaque, const char *message);

    enum sc_method method; /* must be 0 for the classic look */
    /* In place of the built-in subject map, for every frame that brings none of its own: a mask
     * that is bright on what matters. Borrowed like the others; not for the classic look. */
    const sc_picture *importance;

    /* Non-zero: results have a map and no pictures, and no frame is held for the look-ahead. Not
     * for the classic look. See sc_stream_foresee(). */
    int64_t analyses_only;

    /* Like `fallback`, for the warning that even the best plan cuts or deforms a subject. */
    void (*misfit)(void *opaque, const char *message);

    /* Borrowed until the stream is closed. NULL: the stream has one of its own. */
    sc_device *device;

    /* A frame that needs a picture of more pixels, even on the way to its size, fails with
     * SC_EINVAL. 0: no limit. */
    int64_t max_pixels;

    enum sc_fill fill;
    /* 0xRRGGBB for SC_RGB. For SC_YCBCR it is 0xYYBBRR, and for SC_GREY its top byte counts; both
     * are in the picture's own range. */
    uint32_t fill_colour;

    /* What every frame is about, in place of the main objects that were found. A box with no width
     * or height is a point, and stands for the object there. They are shares of the source, even
     * with a removal. Up to SC_MOST_FOCUSES; copied. */
    const sc_box *focus;
    int focus_count;
    /* Non-zero: frame the main objects closely. Only for the methods auto and crop. */
    int zooms;
    /* When each box of `focus` holds; copied. NULL: always. A frame that has a map goes by
     * sc_map_time(). A new shot starts wherever a box comes or goes. */
    const sc_period *focus_periods;
    /* Non-zero: one layer only, as a photo always has. Otherwise video that may have margins may
     * also stack two people, or a face and a screen, and give captions a strip. */
    int64_t no_split;
    /* Non-zero: hold every frame of the look-ahead, however large. See sc_needs_foresight(). */
    int64_t holds_lookahead;
} sc_params;

#ifndef __cplusplus
#define SC_PARAMS(...) ((sc_params){.size = sizeof(sc_params), __VA_ARGS__})
#endif

/* ---- One picture ---- */

/* Carves a photo. On success the caller releases *out with sc_picture_free(); on failure *out is
 * NULL. The result has the format of `source`; of several sizes, only the first is made. */
int sc_carve(sc_picture **out, const sc_picture *source, const sc_params *params);

/* Likewise, into the caller's pixels. `target` has the format of `source` and the size of the
 * result; if `params` gives no size, it is carved to that of `target`. */
int sc_carve_into(const sc_picture *target, const sc_picture *source, const sc_params *params);

/* ---- A stream of frames ----
 *
 *     for each frame:
 *         while (sc_stream_push(stream, &frame, time, tag) == SC_AGAIN)
 *             sc_stream_pull(stream, &result), and use it
 *     sc_stream_flush(stream);
 *     while (sc_stream_pull(stream, &result) == SC_OK)
 *         use it
 *
 * Frames come out in the order they went in. A steady stream holds up to three seconds of them, and
 * about 400 MB, before the first is ready. After a failure every later push and pull returns
 * the same code. */

typedef struct sc_stream sc_stream;

/* What became of one pushed frame. Only the library allocates these, so fields may be added. */
typedef struct sc_result {
    void *tag;           /* as given to sc_stream_push() */
    sc_picture *picture; /* the caller's now: release it with sc_picture_free() */
    /* Likewise, if sc_params.views asked for them; otherwise NULL. */
    sc_picture *energy_view, *seams_view;
    /* One for each size, all the caller's; the first is `picture`. The array is the stream's. */
    sc_picture *const *pictures;
    /* The frame's seam map, if sc_params.saves_maps asked for it. The bytes are the stream's. */
    const void *map;
    size_t map_size;
    sc_picture *subject_view; /* as the other views */
    /* The rest is the stream's. There is a layout for each size, unless it only analyses. */
    const sc_layout *const *layouts;
    const sc_object *objects; /* what was found; in video, only in three frames a second */
    int object_count;
} sc_result;

/* Totals for the frames pulled so far. Times are summed over threads. Fields may be added. */
typedef struct sc_stats {
    const char *backend, *simd; /* static strings */
    int threads;
    int64_t frames;
    int64_t analyse_ns, search_ns, apply_ns;
    const char *backend_reason; /* a static string: why it was that backend */
    /* On a device: copies, and the kernels that are part of analyse_ns and apply_ns. */
    int64_t upload_ns, kernel_ns, download_ns;
    int64_t searches; /* how often a picture was examined for seams */
    /* Those of the first size's sc_outcome. */
    const char *method;
    double window, distortion;
} sc_stats;

/* What was done to reach one size, as means over the frames pulled so far. Fields may be added. */
typedef struct sc_outcome {
    /* A static string: "classic", or whichever of "seams", "warp", "crop" and "fit" made most of
     * the change in most frames. */
    const char *method;
    double window;     /* the share of the source that is shown */
    double distortion; /* the subject's: 0 if it keeps its shape, 1 if it is flattened */
    /* The shares of the change of shape that whole seams, squeezing or stretching, and trimming
     * made. With the share that margins made they add up to 1, unless nothing changed. */
    double seams, squeeze, trim;
    double margin; /* the share of the result that is margin */
    double scale;  /* by how much the picture was enlarged, where it was not carved */
} sc_outcome;

/* Opens a stream for frames with the size and format of `shape`, whose planes are ignored.
 * On success the caller releases *out with sc_stream_close(); on failure *out is NULL. */
int sc_stream_open(sc_stream **out, const sc_picture *shape, const sc_params *params);

/* Queues a frame that is shown at `time_us` microseconds, without waiting. The description is
 * copied but the pixels are borrowed: leave them alone until the result with this `tag` has been
 * pulled or the stream is closed. Returns SC_AGAIN, and takes nothing, while the stream is full. */
int sc_stream_push(sc_stream *stream, const sc_picture *picture, int64_t time_us, void *tag);

#define SC_RAMP_FULL 65536

/* A frame with more than its pixels. Start from SC_FRAME(.picture = &picture). */
typedef struct sc_frame {
    size_t size; /* sizeof(sc_frame) as the caller was compiled */
    const sc_picture *picture;
    int64_t time_us;
    void *tag;
    /* In place of those in sc_params, and borrowed like the pixels. */
    const sc_picture *protect, *remove;
    const void *map;
    size_t map_size;
    /* How much of the carving this frame gets, from SC_ZERO (none) to SC_RAMP_FULL (the default).
     * Its results have their usual size all the same: scaling does the rest. */
    int64_t ramp;
    const sc_picture *importance; /* as `protect` */
    /* Where the results go, if not NULL: one for each size, with that size and the stream's format.
     * Their pixels are borrowed likewise, and overlap no input. The result has no pictures then. */
    const sc_picture *targets;
} sc_frame;

#ifndef __cplusplus
#define SC_FRAME(...) ((sc_frame){.size = sizeof(sc_frame), __VA_ARGS__})
#endif

/* As sc_stream_push(). With something to remove, a steady stream searches before it returns. */
int sc_stream_push_frame(sc_stream *stream, const sc_frame *frame);

/* Frames are large and maps are small. A stream that was opened with a map can be given those of
 * later frames early, and then looks as far ahead without holding the frames. A second pass over a
 * video, by a stream with `analyses_only`, makes such maps.
 *
 * Gives the map of the first frame that has none yet; it is copied. Call it before each push until
 * it returns SC_AGAIN, which takes nothing. A NULL map says that there are no more frames,
 * which a later map takes back. */
int sc_stream_foresee(sc_stream *stream, const void *map, size_t map_size);

/* Whether frames of this shape, `interval_us` apart, are too large for a stream to hold as many as
 * the default look would look ahead. If so, returns how many that is. Foreseen maps and
 * `holds_lookahead` then give the same pixels. */
int sc_needs_foresight(const sc_picture *shape, int64_t interval_us);

/* Says that no more frames will be pushed. */
void sc_stream_flush(sc_stream *stream);

/* Waits for the oldest frame. Returns SC_AGAIN at once if that needs more input, which is never
 * so just after a push returned SC_AGAIN. *out is valid until the next call on the stream. */
int sc_stream_pull(sc_stream *stream, const sc_result **out);

/* The stream's own, until it is closed. Each pull changes it. */
const sc_stats *sc_stream_stats(const sc_stream *stream);

/* Likewise, for each of its sizes. NULL if there is no such size, or no picture of it was pulled.
 */
const sc_outcome *sc_stream_outcome(const sc_stream *stream, int size_index);

/* Abandons unfinished frames, and waits until no borrowed pixel is in use. Accepts NULL. */
void sc_stream_close(sc_stream *stream);

/* ---- Seam maps ----
 *
 * A map holds what was found in one frame, and carves any picture of that size, in any format. One
 * of the default look serves every size; a classic one, as many seams as were searched. A map file
 * is the maps of a stream's frames, one after another. */

#define SC_MAP_HEADER_SIZE 48

/* Reads the first SC_MAP_HEADER_SIZE bytes of a map, and gives its whole size and that of the
 * picture it is for. Returns SC_OK, SC_EINVAL if it is no map, or SC_EUNSUPPORTED if it is a later
 * release's. The rest is checked when the map is used. */
int sc_map_header(const void *header, uint64_t *map_size, int *width, int *height);

/* The time_us of the frame that a map was made of, from a header that sc_map_header() accepts. */
int64_t sc_map_time(const void *header);

/* ---- The build and the machine ---- */

/* SC_VERSION of the library that is running. */
const char *sc_version(void);

/* A static description of an enum sc_status. */
const char *sc_strerror(int status);

/* "auto", "scalar", "avx2", "avx512" or "neon"; NULL past the last level. */
const char *sc_simd_name(enum sc_simd level);

/* Whether this build and CPU can run the level. */
int sc_simd_supported(enum sc_simd level);

/* "default", "auto", "seams", "warp", "crop" or "fit"; NULL past the last method. */
const char *sc_method_name(enum sc_method method);

/* "subject", "face", "person" or "text"; NULL past the last kind. */
const char *sc_object_name(enum sc_object_kind kind);

/* "cut", "lost" or "deformed"; NULL past the last kind. */
const char *sc_fault_name(enum sc_fault_kind kind);

/* "auto", "cpu", "het" or "gpu"; NULL past the last backend. */
const char *sc_backend_name(enum sc_backend_id backend);

/* Returns SC_OK if het and gpu can run here, or else a failure, and writes the device's name or the
 * reason into the `size` bytes of `text`. It starts CUDA, which can take a second. */
int sc_probe_device(char *text, size_t size);

/* How many CPUs this process may use; at least 1. */
int sc_cpu_count(void);

#ifdef __cplusplus
}
#endif

#endif
