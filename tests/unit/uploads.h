// A temporary folder for each test, and archives to put in it.
#pragma once

#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>

#include "common/files.h"
#include "tests/unit/unit.h"

static char folder[64];

static inline const char *in_folder(const char *name) {
    static char paths[4][512];
    static int next;
    char *path = paths[next++ % 4];
    snprintf(path, sizeof paths[0], "%s/%s", folder, name);
    return path;
}

static inline int make_folder(void **state) {
    (void)state;
    snprintf(folder, sizeof folder, "/tmp/warp-school-XXXXXX");
    return mkdtemp(folder) == NULL;
}

static inline int remove_folder(void **state) {
    (void)state;
    remove_tree(folder);
    return 0;
}

// A list of these ends with {0}.
typedef struct {
    const char *path, *text;
    const char *from;    // instead of text: a file of the test's folder
    long long zeros;     // instead of text: so many zeros
    const char *link_to; // instead of any
} Packed;

static inline void write_item(struct archive *writer, const Packed *item) {
    Text bytes = {0};
    if (item->from)
        assert_true(read_file(in_folder(item->from), &bytes));
    text_add(&bytes, "%s", item->text ? item->text : "");
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, item->path);
    archive_entry_set_mode(entry, (item->link_to ? AE_IFLNK : AE_IFREG) | 0644);
    archive_entry_set_symlink(entry, item->link_to);
    archive_entry_set_size(entry, (long long)bytes.length + item->zeros);
    if (item->zeros)
        archive_entry_sparse_add_entry(entry, item->zeros - 1, 1);
    assert_int_equal(archive_write_header(writer, entry), ARCHIVE_OK);
    archive_write_data(writer, bytes.chars, bytes.length);
    archive_entry_free(entry);
    text_free(&bytes);
}

// The name's ending chooses the format.
static inline void pack(const char *name, const Packed *items) {
    struct archive *writer = archive_write_new();
    write_file(in_folder(name), "", 0);
    assert_int_equal(archive_write_set_format_filter_by_ext(writer, name), ARCHIVE_OK);
    assert_int_equal(archive_write_open_filename(writer, in_folder(name)), ARCHIVE_OK);
    for (; items->path; items++)
        write_item(writer, items);
    archive_write_free(writer);
}

#define PACK(name, ...) pack(name, (Packed[]){__VA_ARGS__, {0}})
#define FILE_OF(name, contents)                                                                    \
    { .path = (name), .text = (contents) }

static inline void assert_holds(const char *path, const char *text) {
    Text contents = {0};
    assert_true(read_file(path, &contents));
    assert_string_equal(contents.chars, text);
    text_free(&contents);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, make_folder, remove_folder)

#define INCLUDES "#include \"util.h\"\n#include \"lib/scan.hpp\"\n#include \"../shared.inl\"\n"
