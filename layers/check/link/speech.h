/*
 * When the host may have told another process something. The judge needs to know only of the first
 * time after each command or wait, and only once a socket has carried an exported handle.
 */
#pragma once

void speech_note_channel(int fd);
void speech_precedes_write(int fd);
void speech_precedes_close(int fd);
