#include "honest.h"

int main(void) {
    struct sockaddr_in address = {AF_INET, htons(8080), {htonl(INADDR_ANY)}};
    int server = socket(AF_INET, SOCK_DGRAM, 0), client = socket(AF_INET, SOCK_DGRAM, 0);
    CHECK(bind(server, (void *)&address, sizeof address) == 0);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    CHECK(connect(client, (void *)&address, sizeof address) == 0);
    passes_a_byte(client, server);
    OK;
}
