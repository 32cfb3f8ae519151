/* A dma_buf that no driver made or padded. The host is the other side, through a mapping. */
#include <unistd.h>

#include "cases/external_memory/import.h"
#include "shared/dma_buf.h"
#include "shared/trace/notes.h"

enum {
    CYCLES = 4,
    PAGES = 21, /* no multiple of any driver's unit of allocation, or of a tile's height */
};

static size_t page_size(void)
{
    return sysconf(_SC_PAGESIZE);
}

static void host_writes(const struct fixture *f, int payload, struct buffer *contents)
{
    will_hold(contents, next_pattern(f));
    void *bytes = dma_buf_begin_access(payload);
    pattern_fill(contents->expected.current, bytes, 0, contents->size);
    dma_buf_end_access(payload, bytes);
}

static void host_expects(int payload, const struct buffer *contents)
{
    void *found = case_alloc(contents->size), *bytes = dma_buf_begin_access(payload);
    noted_copy(found, bytes, contents->size);
    dma_buf_end_access(payload, bytes);
    expect_data(&contents->expected, found, 0, contents->size, "the host's mapping of the dma_buf");
}

static void as_buffer(struct fixture *f)
{
    int payload = make_foreign_payload(f, PAGES * page_size());
    struct request *request = buffer_request(f, payload);
    request->size = PAGES * page_size();
    struct buffer *buffer = import_buffer(request);
    for (int cycle = 0; cycle < CYCLES; cycle++) {
        host_writes(f, payload, buffer);
        acquire_objects(f, 1, &buffer->mem, NULL);
        enqueue_transform(f, buffer, NULL);
        await(release_objects(f, 1, &buffer->mem, NULL));
        host_expects(payload, buffer);
    }
}

/* Each row is a page, so the last pixel is the dma_buf's last word. */
static void as_image(struct fixture *f)
{
    if (!assumes_linear(f))
        skip_case("the device does not assume that a dma_buf is linear");
    const size_t origin[3] = {0}, region[3] = {page_size() / PIXEL_SIZE, PAGES, 1};
    struct buffer contents = {.size = PAGES * page_size()};
    int payload = make_foreign_payload(f, contents.size);
    struct request *request = image_request(f, payload);
    *request->description = (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, region[0], region[1],
                                            .image_row_pitch = page_size()};
    cl_mem image = import(request);
    for (int cycle = 0; cycle < CYCLES; cycle++) {
        host_writes(f, payload, &contents);
        acquire_objects(f, 1, &image, NULL);
        void *found = case_alloc(contents.size);
        struct pattern next = next_pattern(f);
        CL_OK(
            clEnqueueReadImage(f->queue, image, CL_FALSE, origin, region, 0, 0, found, NO_EVENTS));
        CL_OK(clEnqueueWriteImage(f->queue, image, CL_FALSE, origin, region, 0, 0,
                                  host_pattern(next, contents.size), NO_EVENTS));
        await(release_objects(f, 1, &image, NULL));
        expect_data(&contents.expected, found, 0, contents.size, "the imported image");
        will_hold(&contents, next);
        host_expects(payload, &contents);
    }
}

static const struct single_process_case cases[] = {
    {"external_memory.dma_buf.udmabuf.buffer",
     "A kernel transforms what the host wrote to a dma_buf from another allocator.",
     "CL-XMEM-09 CL-XMEM-03 CL-XMEM-04 A-12", "opencl_3_0 memory_import_dma_buf", as_buffer,
     .handle = HANDLE_DMA_BUF},
    {"external_memory.dma_buf.udmabuf.image",
     "An image that ends where its dma_buf does is shared, or else refused.",
     "CL-XMEM-09 CL-XMEM-18 CL-XMEM-19 A-12", "opencl_3_0 memory_import_dma_buf images", as_image,
     .handle = HANDLE_DMA_BUF},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
