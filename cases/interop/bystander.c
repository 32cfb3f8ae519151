#include "cases/interop/bystander.h"

#include <inttypes.h>

static int64_t file_of(const struct bystander *bystander)
{
    return (int64_t)answered_file(
        ask(bystander->importer, (struct step){OP_HANDLE_FILE, .handle = bystander->handle->id}));
}

struct bystander await_number(struct handle *handle, struct actor *importer)
{
    pass_handle(handle, importer);
    return (struct bystander){
        importer,
        answered_fd_number(ask(importer, (struct step){OP_HANDLE_NUMBER, .handle = handle->id}))};
}

void try_number(struct bystander *bystander, const char *when)
{
    if (bystander->handle)
        return;
    struct handle *planted =
        new_handle(bystander->importer, HANDLE_OPAQUE_FD,
                   (struct step){OP_PLANT_FILE, .fd_number = bystander->number});
    if (!answered_truth(join(bystander->importer))) {
        close_handle(planted);
        return;
    }
    bystander->handle = planted;
    bystander->file = file_of(bystander);
    bystander->since = when;
}

void take_number(struct bystander *bystander)
{
    try_number(bystander, "by the time its object was freed");
    if (!bystander->handle)
        inconclusive("number %" PRId64 " is still in use after the object was freed, so no new "
                     "file could take it",
                     bystander->number);
}

void expect_unharmed(const struct bystander *bystander)
{
    if (file_of(bystander) != bystander->file)
        fail_case("the %s's driver closed descriptor %" PRId64 " %s, and later closed the "
                  "application's new file of the same number",
                  bystander->importer->seat->role, bystander->number, bystander->since);
    remark("the driver closed the descriptor %s", bystander->since);
}
