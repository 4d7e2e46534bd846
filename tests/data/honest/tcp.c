#include "honest.h"

int main(void) {
    struct sockaddr_in address = {AF_INET, htons(8080), {htonl(INADDR_LOOPBACK)}};
    int server = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0), size = 1 << 20;
    CHECK(setsockopt(server, SOL_SOCKET, SO_SNDBUF, &size, sizeof size) == 0);
    CHECK(bind(server, (void *)&address, sizeof address) == 0 && listen(server, 1) == 0);
    CHECK(connect(client, (void *)&address, sizeof address) == 0);
    int accepted = accept(server, NULL, NULL);
    passes_a_byte(client, accepted);
    /* Closing first would leave the port taken, for the next case. */
    close(accepted);
    OK;
}
