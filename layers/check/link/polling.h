#pragma once

/* The number is about to stand for another file. */
void polling_forget(int fd);
