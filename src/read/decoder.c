#include "read/decoder.h"

#include "base/mem.h"
#include "base/text.h"
#include "read/file_names.h"
#include "read/libarchive.h"
#include "read/members.h"
#include "read/workbook.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

enum { CHUNK = 16 << 10, LONGEST_CHARACTER = 4 };
enum packing { PLAIN, GZIP, ZSTD };

/* Bytes that one stage has read ahead for the next. */
struct queue {
    size_t start;
    size_t end;
    unsigned char bytes[CHUNK];
};

struct decoder {
    int fd;               /* or else one of the next two */
    struct packed *other; /* xz or bzip2 */
    const char *held;     /* a member of an archive, or `table` */
    size_t held_size;
    struct text table; /* of a workbook */
    off_t unread;      /* of the size that the file had when it was opened */
    enum packing packing;
    iconv_t utf16; /* NULL for UTF-8 */
    bool inside_frame;
    z_stream gzip;
    ZSTD_DStream *zstd;
    struct error fault;
    struct queue packed;
    struct queue unpacked;
    struct queue text;
};

typedef size_t stage(struct decoder *decoder, unsigned char *out, size_t size);

static size_t queued(const struct queue *queue) {
    return queue->end - queue->start;
}

static size_t drain(struct queue *queue, unsigned char *out, size_t size) {
    size_t count = queued(queue) < size ? queued(queue) : size;
    memcpy(out, queue->bytes + queue->start, count);
    queue->start += count;
    return count;
}

/* Reads from `source` until `wanted` bytes are queued; false if it ends first. */
static bool top_up(struct decoder *decoder, struct queue *queue, stage *source, size_t wanted) {
    while (queued(queue) < wanted) {
        memmove(queue->bytes, queue->bytes + queue->start, queued(queue));
        queue->end -= queue->start;
        queue->start = 0;
        size_t got = source(decoder, queue->bytes + queue->end, CHUNK - queue->end);
        if (!got) {
            return false;
        }
        queue->end += got;
    }
    return true;
}

static size_t read_file(struct decoder *decoder, unsigned char *out, size_t size) {
    if (decoder->other) {
        return error_is_set(&decoder->fault)
                   ? 0
                   : packed_read(decoder->other, out, size, &decoder->fault);
    }
    if (decoder->held) {
        size = size < decoder->held_size ? size : decoder->held_size;
        memcpy(out, decoder->held, size);
        decoder->held += size;
        decoder->held_size -= size;
        return size;
    }
    if (!decoder->unread) { /* which spares a small file its second call */
        return 0;
    }
    ssize_t got;
    do {
        got = read(decoder->fd, out, size);
    } while (got < 0 && errno == EINTR);
    if (got < 0) {
        error_set(&decoder->fault, 0, "can't be read: %s", strerror(errno));
    }
    decoder->unread -= got < 0 ? 0 : got;
    return got < 0 ? 0 : (size_t)got;
}

static size_t inflate_some(struct decoder *decoder, unsigned char *out, size_t size) {
    z_stream *gzip = &decoder->gzip;
    gzip->next_in = decoder->packed.bytes + decoder->packed.start;
    gzip->avail_in = (uInt)queued(&decoder->packed);
    gzip->next_out = out;
    gzip->avail_out = size < (1U << 30) ? (uInt)size : 1U << 30;
    int status = inflate(gzip, Z_NO_FLUSH);
    decoder->packed.start = decoder->packed.end - gzip->avail_in;
    decoder->inside_frame = status != Z_STREAM_END;
    size_t made = (size_t)(gzip->next_out - out);
    status = status == Z_STREAM_END ? inflateReset(gzip) : status; /* members may follow */
    if (status != Z_OK && status != Z_BUF_ERROR) {
        error_set(&decoder->fault, 0, "damaged gzip data: %s",
                  gzip->msg ? gzip->msg : zError(status));
    }
    return made;
}

static size_t unzstd_some(struct decoder *decoder, void *out, size_t size) {
    ZSTD_inBuffer from = {decoder->packed.bytes, decoder->packed.end, decoder->packed.start};
    ZSTD_outBuffer to = {out, size, 0};
    size_t status = ZSTD_decompressStream(decoder->zstd, &to, &from);
    decoder->packed.start = from.pos;
    decoder->inside_frame = status != 0;
    if (ZSTD_isError(status)) {
        error_set(&decoder->fault, 0, "damaged zstd data: %s", ZSTD_getErrorName(status));
    }
    return to.pos;
}

static size_t unpack(struct decoder *decoder, unsigned char *out, size_t size) {
    if (decoder->packing == PLAIN) {
        return queued(&decoder->packed) ? drain(&decoder->packed, out, size)
                                        : read_file(decoder, out, size);
    }
    size_t made = 0;
    while (!made && !error_is_set(&decoder->fault)) {
        bool more = top_up(decoder, &decoder->packed, read_file, 1);
        if (!more && !decoder->inside_frame) {
            break;
        }
        made = decoder->packing == GZIP ? inflate_some(decoder, out, size)
                                        : unzstd_some(decoder, out, size);
        if (!made && !more && decoder->inside_frame) {
            error_set(&decoder->fault, 0,
                      "the compressed data ends early; was the file cut short?");
        }
    }
    return made;
}

static size_t transcode(struct decoder *decoder, unsigned char *out, size_t size) {
    struct queue *queue = &decoder->unpacked;
    top_up(decoder, queue, unpack, LONGEST_CHARACTER);
    char *from = (char *)queue->bytes + queue->start;
    char *to = (char *)out;
    size_t left = queued(queue);
    size_t room = size;
    if (iconv(decoder->utf16, &from, &left, &to, &room) == (size_t)-1 && room == size) {
        error_set(&decoder->fault, 0, "not valid UTF-16; was the file cut short?");
    }
    queue->start = queue->end - left;
    return size - room;
}

static bool begins_with(const struct queue *queue, const char *magic) {
    return queued(queue) >= strlen(magic) && memcmp(queue->bytes, magic, strlen(magic)) == 0;
}

static bool detect_packing(struct decoder *decoder, const char *path, struct error *error) {
    struct queue *head = &decoder->packed;
    top_up(decoder, head, read_file, 10);
    if (begins_with(head, "PK\x03\x04") && name_is_workbook(path)) {
        bool ok = workbook_to_csv(path, &decoder->table, error);
        decoder->held = decoder->table.data;
        decoder->held_size = decoder->table.length;
        head->end = 0;
        return ok;
    }
    if (begins_with(head, "\xFD"
                          "7zXZ") ||
        (begins_with(head, "BZh") && queued(head) >= 10 &&
         memcmp(head->bytes + 4, "1AY&SY", 6) == 0)) {
        decoder->other = packed_open(path, true, error);
        head->end = 0;
        return decoder->other && packed_next(decoder->other, &(struct packed_entry){0}, error);
    }
    if (begins_with(&decoder->packed, "\x1F\x8B")) {
        decoder->packing = GZIP;
        mem_check(inflateInit2(&decoder->gzip, 16 + MAX_WBITS) == Z_OK ? decoder : NULL);
    } else if (begins_with(&decoder->packed, "\x28\xB5\x2F\xFD") ||
               begins_with(&decoder->packed, "\x50\x2A\x4D\x18")) { /* pzstd's opening frame */
        decoder->packing = ZSTD;
        decoder->zstd = mem_check(ZSTD_createDStream());
    }
    return true;
}

static void read_byte_order_mark(struct decoder *decoder) {
    struct queue *head = &decoder->unpacked;
    top_up(decoder, head, unpack, LONGEST_CHARACTER);
    if (begins_with(head, "\xEF\xBB\xBF")) {
        head->start = 3;
    } else if (begins_with(head, "\xFF\xFE") || begins_with(head, "\xFE\xFF")) {
        iconv_t utf16 = iconv_open("UTF-8", *head->bytes == 0xFF ? "UTF-16LE" : "UTF-16BE");
        head->start = 2;
        decoder->utf16 = (intptr_t)utf16 == -1 ? NULL : utf16;
        if (!decoder->utf16) {
            error_set(&decoder->fault, 0, "UTF-16 can't be read: %s", strerror(errno));
        }
    }
}

struct decoder *decoder_open(const char *path, struct error *error) {
    struct decoder *decoder = mem_resize(NULL, 1, sizeof *decoder);
    memset(decoder, 0, offsetof(struct decoder, packed));
    decoder->packed.start = decoder->unpacked.start = decoder->text.start = 0;
    decoder->packed.end = decoder->unpacked.end = decoder->text.end = 0;
    const struct member *member = member_find(path);
    decoder->held = member ? member->bytes : NULL;
    decoder->held_size = member ? member->size : 0;
    decoder->fd = decoder->held ? -1 : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status = {.st_mode = S_IFREG};
    if (!decoder->held && (decoder->fd < 0 || fstat(decoder->fd, &status) != 0)) {
        error_set(error, 0, "can't be read: %s", strerror(errno));
    } else if (!S_ISREG(status.st_mode)) {
        error_set(error, 0, "is not a regular file");
    } else {
        decoder->unread = status.st_size ? status.st_size : -1;
    }
    if (decoder->unread && detect_packing(decoder, path, error)) {
        read_byte_order_mark(decoder);
        return decoder;
    }
    decoder_close(decoder);
    return NULL;
}

size_t decoder_read(struct decoder *decoder, char *out, size_t size, struct error *fault) {
    unsigned char *bytes = (unsigned char *)out;
    size_t got;
    if (decoder->utf16) {
        top_up(decoder, &decoder->text, transcode, 1);
        got = drain(&decoder->text, bytes, size);
    } else {
        got = queued(&decoder->unpacked) ? drain(&decoder->unpacked, bytes, size)
                                         : unpack(decoder, bytes, size);
    }
    if (!got && error_is_set(&decoder->fault)) {
        *fault = decoder->fault;
    }
    return got;
}

void decoder_close(struct decoder *decoder) {
    if (!decoder) {
        return;
    }
    if (decoder->packing == GZIP) {
        inflateEnd(&decoder->gzip);
    }
    if (decoder->utf16) {
        (void)iconv_close(decoder->utf16);
    }
    ZSTD_freeDStream(decoder->zstd);
    packed_close(decoder->other);
    text_free(&decoder->table);
    if (decoder->fd >= 0) {
        (void)close(decoder->fd);
    }
    free(decoder);
}
