/* Archives and workbooks: the bytes as they are, and as each part of a workbook in a tar file. */
#include "fuzz.h"
#include "read/members.h"
#include "read/workbook.h"

enum { BLOCK = 512 };

static void add_entry(struct text *tar, const char *name, const uint8_t *data, size_t size) {
    char header[BLOCK] = {0};
    snprintf(header, 100, "%s", name);
    snprintf(header + 124, 12, "%011o", (unsigned)size);
    memset(header + 148, ' ', 8);
    header[156] = '0';
    unsigned sum = 0;
    for (size_t i = 0; i < BLOCK; i++) {
        sum += (unsigned char)header[i];
    }
    snprintf(header + 148, 8, "%06o", sum & 0777777);
    text_append(tar, header, BLOCK);
    text_append(tar, (const char *)data, size);
    text_append(tar, (char[BLOCK]){0}, -size % BLOCK);
}

static void open_both_ways(const uint8_t *data, size_t size) {
    const char *path = as_file(data, size);
    struct text csv = {0};
    workbook_to_csv(path, &csv, &(struct error){0});
    text_free(&csv);
    archive_open(path, true, &(struct error){0});
    members_free();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char book[] = "<w><sheet name='s' id='xl/sheet.xml'/></w>";
    static const char *const parts[] = {"xl/styles.xml", "xl/sharedStrings.xml", "xl/sheet.xml"};
    open_both_ways(data, size);
    struct text tar = {0};
    add_entry(&tar, "xl/workbook.xml", (const uint8_t *)book, strlen(book));
    for (size_t i = 0; i < COUNT(parts); i++) {
        add_entry(&tar, parts[i], data, size);
    }
    char *name = mem_strndup((const char *)data, size < 99 ? size : 99);
    add_entry(&tar, name, data, size);
    free(name);
    open_both_ways((const uint8_t *)tar.data, tar.length);
    text_free(&tar);
    return 0;
}
